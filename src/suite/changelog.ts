import { join } from 'node:path';
import type { Words } from '../messages/say.ts';
import type { Release } from '../model/release.ts';
import { markdownText } from '../text/markdown.ts';
import { releaseEntry, sayLine } from './release-entry.ts';
import { appendLines, lineEnd, rewriteFile } from './rewrite.ts';

const CHANGELOG_FILE = 'CHANGELOG.md';

function entryLines(facts: Release, words: Words): string[] {
  const { release, day, outcome, lines } = releaseEntry(facts, facts.record);
  const items = [
    words('release.outcomeSentence', { ...outcome, model: markdownText(outcome.model ?? '') }),
    // The sign of a cost is ours, and needs no escape.
    ...lines.map((line) => sayLine(line, words, line.topic === 'cost' ? undefined : markdownText)),
  ];
  // git's union merge folds lines that two branches' entries have in common, so each line names its release.
  return [`## ${release} (${day})`, '', ...items.map((item) => `- ${item} <!-- ${release} -->`)];
}

/** Adds, newest first, the entry of each release that lacks one, as after an `accept` that was killed half-way. */
export function recordReleases(dir: string, releases: readonly Release[], words: Words): void {
  if (releases.length === 0) return;
  rewriteFile(join(dir, CHANGELOG_FILE), (before) => {
    let text = before === '' ? `# ${words('release.changelog')}\n` : before;
    const end = lineEnd(text);
    for (const release of releases) {
      if (text.includes(`## ${release.release} `)) continue;
      const first = text.search(/^## /m);
      const lines = entryLines(release, words);
      text =
        first < 0
          ? appendLines(text, ['', ...lines])
          : `${text.slice(0, first)}${lines.join(end)}${end}${end}${text.slice(first)}`;
    }
    return text;
  });
}
