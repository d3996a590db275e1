import { likeness } from '../../cases/likeness.ts';
import type { MaskCounts } from '../../cases/mask.ts';
import { actualsIn, labelsText, loggedText, Masker } from '../../cases/new-case.ts';
import { seededRandom, shuffled } from '../../metrics/random.ts';
import type { Source } from '../../model/case.ts';
import { readLabel } from '../../model/label.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { caseLine } from '../../suite/case-lines.ts';
import { type JsonText, own } from '../../text/json-text.ts';
import { decisionOf, readLoggedAnswer } from '../read/logged-values.ts';
import type { LoggedCall, Logs } from '../read/logs.ts';
import { LIKENESS, type Row } from '../read/row.ts';
import type { Candidates, Known } from './candidates.ts';
import { type Drawn, draw, FEWEST, type Reason } from './draw.ts';

export interface Taking {
  logs: Logs;
  questions: readonly RuledQuestion[];
  candidates: Candidates;
  known: Known;
  size: number;
  seed: number;
  actualIsLabel: boolean;
  mask: boolean;
}

export interface Intake {
  drawn: Drawn[];
  /** Lines for cases.jsonl. */
  labelled: JsonText[];
  /** Lines for the inbox. */
  waiting: JsonText[];
  masked: MaskCounts;
  /** `n` counts labels, and for unlabelled cases what the log says. The fewest first. */
  needed: { question: string; label: string; n: number }[];
}

const SOURCE: Record<Reason, Source> = {
  traffic: 'shadow',
  rare: 'shadow',
  disagreement: 'disagreement',
  error: 'hard',
  nearTie: 'hard',
};

function coverOf({ known, questions }: Taking): number[][] {
  const cover = questions.map(({ options }) => options.map(() => 0));
  for (const { labels, text, skip } of known.cases) {
    if (skip !== undefined) continue;
    const { actual, answers } = (labels.includes(undefined) && JSON.parse(text).logged) || {};
    for (const [position, question] of questions.entries()) {
      const given = labels[position] ?? readLabel(question, own(actual ?? undefined, question.id));
      const guess = given ?? readLoggedAnswer(question, own(answers ?? undefined, question.id));
      if (typeof guess !== 'string') cover[position]![decisionOf(question, guess)]!++;
    }
  }
  return cover;
}

/** Draws from the candidates and writes them as case lines. */
export function intake(taking: Taking): Intake {
  const { logs, questions, candidates, size, seed, actualIsLabel } = taking;
  const { cases, discarded } = taking.known;
  const knownIds = new Set([...cases, ...discarded].map(({ id }) => id));
  const likenesses = new Set([...cases.map(({ state }) => likeness(state)), ...discarded.map((each) => each.likeness)]);
  const tried = new Set<number>();

  function claim(row: Row): LoggedCall | undefined {
    if (tried.has(row[LIKENESS]!)) return undefined;
    tried.add(row[LIKENESS]!);
    const call = logs.fetch(row);
    const key = likeness(call.state);
    if (likenesses.has(key) || knownIds.has(call.id ?? '')) return undefined;
    likenesses.add(key);
    return call;
  }

  const cover = coverOf(taking);
  const drawn = draw({ candidates, size, cover, claim });
  const masker = new Masker(taking.mask);
  const labelled: JsonText[] = [];
  const waiting: JsonText[] = [];
  // Mixed, so that a person who stops half-way has still labelled the whole mix.
  for (const { row, call, reason } of shuffled(drawn, seededRandom(seed))) {
    const state = masker.json(call.state);
    const wanted = masker.id(call.id, state);
    let id = wanted;
    for (let n = 2; knownIds.has(id); n++) id = `${wanted}-${n}`;
    knownIds.add(id);
    const labels = actualIsLabel ? actualsIn(row, questions) : [];
    const isLabelled = actualIsLabel && !labels.includes(undefined);
    const line = caseLine({
      id: JSON.stringify(id),
      state,
      labels: labelsText(questions, labels),
      source: JSON.stringify(SOURCE[reason]),
      tags: reason === 'rare' ? '["rare"]' : undefined,
      logged: isLabelled ? undefined : loggedText(call, row, questions, masker),
    });
    (isLabelled ? labelled : waiting).push(line);
  }
  const needed = questions
    .flatMap(({ id, options }, position) =>
      options.map((label, option) => ({ question: id, label, n: cover[position]![option]! })),
    )
    .sort((a, b) => a.n - b.n)
    .filter(({ n }, place) => n < FEWEST || place < 3);
  return { drawn, labelled, waiting, masked: masker.masked, needed };
}
