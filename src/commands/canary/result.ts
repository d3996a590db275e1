import type { CanaryQuestion, CanaryVerdict, ShareFinding, SharePair } from '../../analysis/canary/compare.ts';
import type { GroupChange } from '../../analysis/canary/groups.ts';
import type { Notices, Sentence } from '../../messages/say.ts';
import type { Language, Message } from '../../model/message.ts';
import type { Period } from '../../model/traffic.ts';

export interface CanaryPeriod {
  calls: number;
  /** With near-duplicates counted once. */
  distinct: number;
  /** Calls by the model that answered them. */
  models: Record<string, number>;
}

/** A difference that chance does not explain. One of the kind `group` is also in `groups`, and has no shares. */
export interface CanaryFinding extends Sentence, Omit<ShareFinding, 'kind' | 'p'> {
  kind: ShareFinding['kind'] | 'group';
  p: number | null;
}

export interface CanaryResult extends Notices, Record<Period, CanaryPeriod> {
  verdict: CanaryVerdict;
  summary: string;
  summaryMessage: Message;
  language: Language;
  /** The time that splits the log, in UTC. */
  at: string | null;
  drop: number;
  /** The distinct calls that each period needs to show that drop in every question. */
  needed: number;
  lines: number;
  unreadable: number;
  /** The states that both periods have. */
  sharedStates: number;
  worse: CanaryFinding[];
  shifted: CanaryFinding[];
  /** Changes of model or questions. They explain a verdict, and do not make one. */
  changes: Sentence[];
  /** Large groups of near-duplicates that are treated otherwise. `example` is the start of a masked state. */
  groups: GroupChange<string>[];
  errors: SharePair;
  questions: Record<string, CanaryQuestion>;
  /** Questions that neither period answers. */
  skipped: string[];
}
