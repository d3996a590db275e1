import type { CaseChange, Decision } from '../../commands/report/types.ts';
import { getOrCreate, remembering } from '../../text/lists.ts';
import type { CaseData, ListedAnswer, ListedCase } from './case-data.ts';

// How the cases travel in the file. There may be 150,000 answers, so each name and each decision is written once and
// referred to by number. No other module sees these numbers.

const NONE = -1;

type PackedOption = [name: number, percent: number];
type PackedDecision = [
  escalated: 0 | 1,
  options: [decided: PackedOption, ...rivals: PackedOption[]],
  settled?: [...PackedOption, answers: number],
];
type PackedAnswer = [
  question: number,
  label: number,
  after: number,
  before: number,
  change: CaseChange | 0,
  /** Left out where it is the label. */
  beforeLabel?: number,
  several?: Pick<ListedAnswer, 'rightLabels' | 'ruledOut' | 'beforeRightLabels'>,
];

export interface PackedCases extends Omit<CaseData, 'cases'> {
  names: string[];
  decisions: PackedDecision[];
  cases: (Omit<ListedCase, 'answers'> & { answers: PackedAnswer[] })[];
}

export function packCases(data: CaseData): PackedCases {
  const [names, known] = [new Map<string, number>(), new Map<string, number>()];
  const decisions: PackedDecision[] = [];
  const name = (text: string | null): number => (text === null ? NONE : getOrCreate(names, text, () => names.size));
  const option = (label: string, probability: number): PackedOption => [name(label), Math.round(probability * 100)];
  const decision = remembering((shown: Decision | null): number => {
    if (shown === null) return NONE;
    const packed: PackedDecision = [shown.escalated ? 1 : 0, [option(shown.decision, shown.probability)]];
    for (const { label, probability } of shown.probabilities)
      if (label !== shown.decision && Math.round(probability * 100) > 0) packed[1].push(option(label, probability));
    if (shown.settled)
      packed[2] = [...option(shown.settled.decision, shown.settled.probability), shown.settled.answers];
    return getOrCreate(known, JSON.stringify(packed), () => decisions.push(packed) - 1);
  });
  const answer = (listed: ListedAnswer): PackedAnswer => {
    const { question, label, beforeLabel, after, before, change, rightLabels, ruledOut, beforeRightLabels } = listed;
    const [today, baseline] = [decision(after), decision(before)];
    const packed: PackedAnswer = [data.questions.indexOf(question), name(label), today, baseline, change ?? 0];
    const hasSeveral = rightLabels ?? ruledOut ?? beforeRightLabels;
    if (beforeLabel !== label || hasSeveral) packed[5] = name(beforeLabel);
    if (hasSeveral) packed[6] = { rightLabels, ruledOut, beforeRightLabels };
    return packed;
  };
  const cases = data.cases.map((item) => ({ ...item, answers: item.answers.map(answer) }));
  return { ...data, cases, names: [...names.keys()], decisions };
}

function entryAt<T>(table: readonly T[], at: number): T {
  const found = table[at];
  if (found === undefined) throw new RangeError(String(at));
  return found;
}

export function unpackCases({ names, decisions: packedDecisions, ...data }: PackedCases): CaseData {
  const name = (at: number): string => entryAt(names, at);
  const decisions = packedDecisions.map(
    ([escalated, options, settled]): Decision => ({
      decision: name(options[0][0]),
      probability: options[0][1] / 100,
      probabilities: options.map(([label, percent]) => ({ label: name(label), probability: percent / 100 })),
      escalated: escalated === 1,
      settled: settled && { decision: name(settled[0]), probability: settled[1] / 100, answers: settled[2] },
    }),
  );
  const decision = (at: number): Decision | null => (at === NONE ? null : entryAt(decisions, at));
  const answer = ([
    question,
    label,
    after,
    before,
    change,
    beforeLabel = label,
    several,
  ]: PackedAnswer): ListedAnswer => ({
    ...several,
    question: entryAt(data.questions, question),
    label: name(label),
    beforeLabel: beforeLabel === NONE ? null : name(beforeLabel),
    after: decision(after),
    before: decision(before),
    change: change || null,
  });
  return { ...data, cases: data.cases.map((item) => ({ ...item, answers: item.answers.map(answer) })) };
}
