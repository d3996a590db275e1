import type { RuledQuestion } from '../model/rules.ts';
import { own } from '../text/json-text.ts';
import { sumOf } from '../text/lists.ts';
import { fixed, percent } from '../text/numbers.ts';
import { count } from '../text/words.ts';
import type { Reading } from './reading.ts';

/** Something that the figures say, in words, with what to edit. */
export interface Finding {
  kind: 'confused' | 'absorbed' | 'drains' | 'other-wins' | 'bias' | 'threshold' | 'calibration' | 'few-cases';
  labels: string[];
  text: string;
}

interface Weighed extends Finding {
  /** How many cases it is about. */
  weight: number;
}

const FEW_CASES = 50;
const LARGE_BIAS = 0.3;
const OFTEN_OTHER = 0.2;

/** Enough of a class to be a pattern and not an odd case. */
const isPattern = (cases: number, of: number): boolean =>
  (cases >= 3 && cases >= of * 0.05) || (cases >= 2 && cases >= of * 0.2);

function* choiceFindings(
  { options, rules: { other } }: RuledQuestion,
  { confusion, classes, otherRate, n }: Reading,
): Generator<Weighed> {
  const cell = (label: string, decision: string): number => own(own(confusion, label), decision) ?? 0;
  for (const [label, row] of Object.entries(confusion)) {
    const size = classes[label]!.n;
    const drained = other.includes(label) ? 0 : sumOf(other, (name) => cell(label, name));
    if (isPattern(drained, size)) {
      const into = other.filter((name) => cell(label, name) > 0);
      const text = `${label} drains into ${into.join(' and ')} (${drained} of ${size}): the options lack something. Add what those cases say to the description of ${label}.`;
      yield { kind: 'drains', labels: [label, ...into], text, weight: drained };
    }
    for (const [rival, cases] of Object.entries(row)) {
      if (rival === label || other.includes(rival)) continue;
      const back = other.includes(label) ? 0 : cell(rival, label);
      if (back > 0 && cases + back >= 3) {
        if (options.indexOf(label) > options.indexOf(rival)) continue;
        const text = `${label} and ${rival} are confused both ways (${cases} and ${back}): their descriptions do not tell them apart. Say in each what belongs to the other.`;
        yield { kind: 'confused', labels: [label, rival], text, weight: cases + back };
      } else if (isPattern(cases, size)) {
        const text = `${rival} takes ${cases} of the ${size} ${label} cases. Narrow the description of ${rival}, or name those cases under ${label}.`;
        yield { kind: 'absorbed', labels: [label, rival], text, weight: cases };
      }
    }
  }
  if ((otherRate ?? 0) >= OFTEN_OTHER) {
    const labelled = sumOf(other, (name) => classes[name]!.n) / n;
    const advice =
      otherRate! > labelled * 1.25
        ? 'Widen the other descriptions, or escalate unsure cases with minConfidence.'
        : 'Those cases may need an option of their own.';
    const text = `${other.join(' and ')} won ${percent(otherRate!, 0)} of decisions, and ${percent(labelled, 0)} of cases are labelled so. ${advice}`;
    yield { kind: 'other-wins', labels: other, text, weight: otherRate! * n };
  }
}

function* scoreFindings({ levels = [] }: Reading): Generator<Weighed> {
  for (const { label, n, bias, interval } of levels) {
    if (n < 5 || Math.abs(bias!) <= LARGE_BIAS || interval![0] * interval![1] <= 0) continue;
    const neighbour = Number(label) + Math.sign(bias!);
    const text = `Level ${label} is scored ${fixed(Math.abs(bias!), 2)} too ${bias! < 0 ? 'low' : 'high'} on average (${count(n, 'case')}). Rewrite its description so that it stands apart from level ${neighbour}.`;
    yield { kind: 'bias', labels: [label], text, weight: Math.abs(bias!) * n };
  }
}

function* noulFindings({ classes, auroc }: Reading): Generator<Weighed> {
  for (const [label, word, side] of [
    ['1', 'yes', 'true'],
    ['0', 'no', 'false'],
  ] as const) {
    const { n, recall } = classes[label]!;
    if (n < 5 || recall! >= 0.75 || !auroc) continue;
    const missed = Math.round(n * (1 - recall!));
    const advice =
      auroc >= 0.85
        ? `The ranking is good (AUROC ${fixed(auroc, 2)}), so try another threshold: jevreg tune.`
        : `No threshold will mend that (AUROC ${fixed(auroc, 2)}): describe those cases in criteria.${side}.`;
    yield {
      kind: 'threshold',
      labels: [label],
      text: `${missed} of ${n} real ${word} cases are missed. ${advice}`,
      weight: missed,
    };
  }
}

function* calibrationFindings({ n, ece, chanceEce }: Reading): Generator<Weighed> {
  if (n > 0 && n < FEW_CASES) {
    yield {
      kind: 'few-cases',
      labels: [],
      text: `With only ${count(n, 'case')}, the buckets and ECE are mostly noise.`,
      weight: 0,
    };
  } else if (ece !== null && ece > 0.08 && ece > 2 * chanceEce!) {
    const text = `The probabilities are off by ${fixed(ece, 2)} on average, where chance explains ${fixed(chanceEce, 2)}. Take thresholds from jevreg tune, not at face value.`;
    yield { kind: 'calibration', labels: [], text, weight: 0 };
  }
}

/** The weightiest first. */
export function findingsOf(question: RuledQuestion, reading: Reading): Finding[] {
  const ofType =
    question.type === 'choice'
      ? choiceFindings(question, reading)
      : question.type === 'score'
        ? scoreFindings(reading)
        : noulFindings(reading);
  return [...ofType, ...calibrationFindings(reading)]
    .sort((a, b) => b.weight - a.weight)
    .map(({ kind, labels, text }) => ({ kind, labels, text }));
}
