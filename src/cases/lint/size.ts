import { MIX } from '../../logs/draw/draw.ts';
import { SOURCES, type Source } from '../../model/case.ts';
import { percent, thousands } from '../../text/numbers.ts';
import { quote } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import type { Flaw, Subject } from './rules.ts';

const place = { in: 'cases' } as const;

export function* size({ cases, judged, inbox }: Subject): Generator<Flaw> {
  const has = `The gate has ${count(judged.length, 'case')} to judge`;
  const fix =
    inbox.length > 0
      ? `Aim for 100 to 500. \`jevreg label\` opens the ${count(inbox.length, 'case')} in the inbox.`
      : 'Aim for 100 to 500: `jevreg sample LOG` draws more, and `jevreg import FILE` reads a spreadsheet.';
  if (judged.length < 50)
    yield { rule: 'too-few-cases', place, cause: `${has}. Under 50, its figures are noise.`, fix };
  else if (judged.length < 100) {
    yield { rule: 'small-set', place, cause: `${has}. Under 100, a whole class can break unseen.`, fix };
  } else if (judged.length > 1000) {
    const cause = `${has}, far over 500. Few teams keep so many labels right, and each check takes longer.`;
    yield { rule: 'large-set', place, cause, fix: 'Thin out the largest classes; keep pinned and hard cases.' };
  }
  for (const { id, line, labels, skip } of cases) {
    if (skip !== undefined || labels.some((label) => label !== undefined)) continue;
    const cause = `${quote(id)} has no label, so it tests nothing.`;
    yield { rule: 'unlabelled-case', place: { ...place, line }, cause, fix: 'Label it, or remove it.' };
  }
}

const TO_GET_MORE: Record<Source, string> = {
  shadow: 'Only shadow cases stand for production: draw more with `jevreg sample LOG`.',
  disagreement: 'Log `actual`, or pass --actual, so that `jevreg sample` can find disagreements.',
  hard: 'Put complaints and other bad cases in with `jevreg add`.',
  constructed: 'Write the cases that traffic lacks, in `jevreg label`.',
};

export function* mix({ judged }: Subject): Generator<Flaw> {
  const sourced = judged.filter(({ source }) => source !== undefined);
  const unknown = judged.length - sourced.length;
  if (unknown * 5 > judged.length) {
    const cause = `${thousands(unknown)} of ${count(judged.length, 'case')} have no "source", so the mix is not known.`;
    yield { rule: 'mix', place, cause, fix: `Give each case a source: ${SOURCES.join(', ')}.` };
  }
  // With fewer, the smallest share is under one case.
  if (sourced.length < 20) return;
  for (const source of SOURCES) {
    const share = sourced.filter((item) => item.source === source).length / sourced.length;
    const aim = MIX[source];
    const isShort = share < Math.max(aim / 2, aim - 0.15);
    if (!isShort && share <= aim + 0.15) continue;
    const cause = `${percent(share, 0)} of the cases with a source are ${source}; the aim is ${percent(aim, 0)}.`;
    const fix = isShort ? TO_GET_MORE[source] : `Add cases from the other sources, or thin out the ${source} ones.`;
    yield { rule: 'mix', place, cause, fix };
  }
}
