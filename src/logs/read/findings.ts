import { clip } from '../../text/strings.ts';

/** How often each of some texts was met. It keeps only so many different ones, whatever the size of the log. */
export type Tally = Map<string, number>;

const MOST_KEYS = 300;

export function tally(counts: Tally, text: string, n = 1): void {
  const key = clip(text, 200);
  const before = counts.get(key);
  if (before !== undefined || counts.size < MOST_KEYS) counts.set(key, (before ?? 0) + n);
}

export function commonest(counts: Tally): [text: string, n: number][] {
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export interface QuestionFindings {
  /** The suite's options that some logged answer gives a probability. */
  listed: Set<string>;
  unknownOptions: Tally;
  /** By what is wrong with them. */
  badAnswers: Tally;
  /** The values of `actual` that are labels. */
  actuals: Set<string>;
  badActuals: Tally;
}

/** What the lines say about production, beside their rows. */
export interface Findings {
  models: Tally;
  unknownAnswers: Tally;
  unknownActuals: Tally;
  /** The keys of the first line, to show what `--map` could name. */
  keys: string[];
  usedMappings: Set<number>;
  questions: QuestionFindings[];
}

export function noFindings(questions: number): Findings {
  return {
    models: new Map(),
    unknownAnswers: new Map(),
    unknownActuals: new Map(),
    keys: [],
    usedMappings: new Set(),
    questions: Array.from({ length: questions }, () => ({
      listed: new Set(),
      unknownOptions: new Map(),
      badAnswers: new Map(),
      actuals: new Set(),
      badActuals: new Map(),
    })),
  };
}

function addTally(total: Tally, more: Tally): void {
  for (const [text, n] of more) tally(total, text, n);
}

export function addFindings(total: Findings, more: Findings): void {
  for (const name of ['models', 'unknownAnswers', 'unknownActuals'] as const) addTally(total[name], more[name]);
  if (total.keys.length === 0) total.keys = more.keys;
  for (const mapping of more.usedMappings) total.usedMappings.add(mapping);
  for (const [position, found] of more.questions.entries()) {
    const sum = total.questions[position]!;
    for (const option of found.listed) sum.listed.add(option);
    for (const value of found.actuals) sum.actuals.add(value);
    for (const name of ['unknownOptions', 'badAnswers', 'badActuals'] as const) addTally(sum[name], found[name]);
  }
}
