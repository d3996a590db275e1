import { digestOf } from '../text/digest.ts';
import type { Memory } from './memory.ts';
import type { Message } from './message.ts';
import type { BoxQuestion } from './question.ts';
import type { Reason } from './reason.ts';
import type { RuledQuestion } from './rules.ts';
import type { Run } from './run.ts';

export const RECORD_SECTIONS = ['changed', 'won', 'lost', 'cases', 'review', 'figures'] as const;
export type RecordSection = (typeof RECORD_SECTIONS)[number];

/** The decision to release, as the changelog tells it. */
export interface Release {
  release: string;
  parents: string[];
  date: string;
  /** What the gate said when this was accepted. */
  verdict: string;
  forced: boolean;
  reason: string | null;
  model: string | null;
  costChange: number;
  record: Record<RecordSection, Message[]>;
  /** What kept it from being green, and so is on record with its reason. Format 1 does not say. */
  stoppedBy?: Pick<Reason, 'kind' | 'question' | 'label'>[];
  /** Equal for releases with the same questions, thresholds and model. It is worked out, and not stored. */
  fingerprint: string;
}

export interface Baseline extends Release, Run {
  readonly memory: Memory;
  boxes: BoxQuestion[];
  /** For an application: the changes from the release before that the gate took for noise. */
  wobbles?: [question: string, id: string][];
}

export function fingerprintOf({
  endpoint,
  model,
  questions,
}: Pick<Run, 'endpoint' | 'model'> & { questions: readonly Pick<RuledQuestion, 'id' | 'text' | 'rules'>[] }): string {
  const asked = questions.map(({ id, text, rules }) =>
    JSON.stringify([id, text, rules.threshold, rules.minConfidence]),
  );
  return digestOf(JSON.stringify([endpoint, model, asked.sort()]));
}

/** A loss is on record only if it stopped a release that was then accepted with a reason. */
export function isLossOnRecord(
  { stoppedBy = [] }: Pick<Release, 'stoppedBy'>,
  loss: Pick<Reason, 'question' | 'label'>,
): boolean {
  return stoppedBy.some(
    ({ kind, question, label }) =>
      (kind === 'class' || kind === 'drift') && question === loss.question && label === loss.label,
  );
}

/** The releases that lead up to this one, of a list that is oldest first. */
export function ancestorsOf<R extends Pick<Release, 'release' | 'parents'>>(
  latest: Pick<Release, 'parents'>,
  releases: readonly R[],
): R[] {
  const line = new Set(latest.parents);
  for (const { release, parents } of releases.toReversed())
    if (line.has(release)) for (const parent of parents) line.add(parent);
  return releases.filter(({ release }) => line.has(release));
}

/** A record with each of its entries converted. */
export function mapRecord<From, To>(
  record: Record<RecordSection, From[]>,
  convert: (entry: From) => To,
): Record<RecordSection, To[]> {
  const sections = RECORD_SECTIONS.map((section) => [section, record[section].map(convert)]);
  return Object.fromEntries(sections);
}
