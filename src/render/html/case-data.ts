import type { CaseChange, CaseReport, Decision, Report } from '../../commands/report/types.ts';
import { labelName } from '../../model/question.ts';
import { own } from '../../text/json-text.ts';
import { round } from '../../text/numbers.ts';
import { labelsOf, positionsOf } from './labels.ts';

// The cases as the page carries them. Tuples and positions, since there may be 150,000 answers.

type Likely = [label: number, probability: number];

type PackedDecision = [
  /** The decision first. */
  likeliest: Likely[],
  escalated: 0 | 1,
  settled?: [...Likely, answers: number],
];

/** `after` and `before` are positions in `decisions`, and -1 for none. */
export type PackedAnswer = [
  question: number,
  label: number,
  after: number,
  before: number,
  change: CaseChange | 0,
  /** As `beforeLabel` in the report, with -1 for null. */
  beforeLabel?: number,
];

export interface PackedCase extends Omit<CaseReport, 'questions' | 'tags'> {
  tags: number[];
  isSkipped: boolean;
  answers: PackedAnswer[];
}

export interface CaseData {
  casesFile: string;
  hasBaseline: boolean;
  questions: { id: string; names: string[] }[];
  tags: string[];
  reasons: { text: string; question: number; cases: number[] }[];
  decisions: PackedDecision[];
  cases: PackedCase[];
}

function packDecision(shown: Decision, positions: Map<string, number>): PackedDecision {
  const likely = (label: string, probability: number): Likely => [positions.get(label)!, round(probability)];
  const rivals = shown.probabilities
    .filter(({ label, probability }) => label !== shown.decision && round(probability) > 0)
    .map(({ label, probability }) => likely(label, probability));
  const packed: PackedDecision = [[likely(shown.decision, shown.probability), ...rivals], shown.escalated ? 1 : 0];
  if (shown.settled) packed[2] = [...likely(shown.settled.decision, shown.settled.probability), shown.settled.answers];
  return packed;
}

export function packCases(report: Report): CaseData {
  const { questionIds } = report;
  const labels = questionIds.map((id) => labelsOf(report.questions[id]!));
  const labelPositions = labels.map(positionsOf);
  const tags = [...new Set(report.cases.flatMap((item) => item.tags))].sort();
  const [tagPositions, casePositions] = [positionsOf(tags), positionsOf(report.cases.map(({ id }) => id))];
  const skipped = new Set(report.skipped.map(({ id }) => id));
  const decisions: PackedDecision[] = [];
  const known = new Map<string, number>();
  const placeOf = (shown: Decision | null, question: number): number => {
    if (shown === null) return -1;
    const packed = packDecision(shown, labelPositions[question]!);
    const key = JSON.stringify(packed);
    if (!known.has(key)) known.set(key, decisions.push(packed) - 1);
    return known.get(key)!;
  };
  const answersOf = (questions: CaseReport['questions']): PackedAnswer[] =>
    questionIds.flatMap((id, at) => {
      const answer = own(questions, id);
      if (!answer) return [];
      const { label, beforeLabel, after, before, change } = answer;
      const positions = labelPositions[at]!;
      const packed: PackedAnswer = [at, positions.get(label)!, placeOf(after, at), placeOf(before, at), change ?? 0];
      if (beforeLabel !== undefined) packed[5] = beforeLabel === null ? -1 : positions.get(beforeLabel)!;
      return [packed];
    });
  return {
    casesFile: report.run.casesFile,
    hasBaseline: report.baseline !== null,
    questions: questionIds.map((id, at) => ({
      id,
      names: labels[at]!.map((label) => labelName(report.questions[id]!.type, label)),
    })),
    tags,
    reasons: report.reasons.map(({ text, question, cases }) => ({
      text,
      question: question === null ? -1 : questionIds.indexOf(question),
      cases: cases.flatMap((id) => casePositions.get(id) ?? []),
    })),
    cases: report.cases.map(({ questions, ...item }) => ({
      ...item,
      tags: item.tags.map((tag) => tagPositions.get(tag)!),
      isSkipped: skipped.has(item.id),
      answers: answersOf(questions),
    })),
    decisions,
  };
}
