import { join } from 'node:path';
import type { Release } from '../model/release.ts';
import { markdownText } from '../text/markdown.ts';
import { signed } from '../text/numbers.ts';
import { appendLines, lineEnd, rewriteFile } from './rewrite.ts';

const CHANGELOG_FILE = 'CHANGELOG.md';

const HEADINGS: Record<keyof Release['record'], string> = {
  changed: 'Changed',
  won: 'Won',
  lost: 'Lost',
  cases: 'Cases',
  review: 'Not vouched for',
  figures: 'Figures',
};

function entryLines({ release, parents, date, verdict, forced, reason, model, costChange, record }: Release): string[] {
  const how = forced
    ? `**Forced** past a ${verdict === 'red' ? 'red verdict' : 'failure'}`
    : parents.length === 0
      ? 'The first baseline'
      : `Verdict: ${verdict}`;
  const items = [
    `${how}, on ${markdownText(model ?? '')}${parents.length > 0 ? `, after ${parents.join(' and ')}` : ''}.`,
    ...(reason === null ? [] : [`Reason: ${markdownText(reason)}`]),
    ...(parents.length === 0 ? [] : [`Cost: ${signed(costChange)}`]),
    ...Object.entries(HEADINGS).flatMap(([key, heading]) =>
      record[key as keyof typeof HEADINGS].map((text) => `${heading}: ${markdownText(text)}`),
    ),
  ];
  // git's union merge folds lines that two branches' entries have in common, so each line names its release.
  return [`## ${release} (${date.slice(0, 10)})`, '', ...items.map((item) => `- ${item} <!-- ${release} -->`)];
}

/** Adds, newest first, the entry of each release that lacks one, as after an `accept` that was killed half-way. */
export function recordReleases(dir: string, releases: readonly Release[]): void {
  if (releases.length === 0) return;
  rewriteFile(join(dir, CHANGELOG_FILE), (before) => {
    let text = before === '' ? '# Changelog\n' : before;
    const end = lineEnd(text);
    for (const release of releases) {
      if (text.includes(`## ${release.release} `)) continue;
      const first = text.search(/^## /m);
      const lines = entryLines(release);
      text =
        first < 0
          ? appendLines(text, ['', ...lines])
          : `${text.slice(0, first)}${lines.join(end)}${end}${end}${text.slice(first)}`;
    }
    return text;
  });
}
