import type { QuestionTraffic } from '../../analysis/replay/changes.ts';
import type { Unanswered } from '../../answers/gaps.ts';
import type { Renaming } from '../../gate/options.ts';
import { matchCases, matchOptionsOn, matchQuestions } from '../../gate/pairing.ts';
import { type Message, message } from '../../model/message.ts';
import type { Baseline } from '../../model/release.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import type { Usage } from '../../service/client.ts';
import type { Suite } from '../../suite/suite.ts';
import { groupBy, idsOf, shortlist, unique } from '../../text/lists.ts';
import type { DrawnCall } from './draw.ts';

/** Today's version and the baseline's, on the drawn calls. */
export interface ReplaySides {
  /** The model that answered today's side. */
  readonly model: string | null;
  /** Why answers are missing. */
  readonly gaps: Message[];
  readonly notices: Message[];
  /** How many calls of the last `compare` had their baseline's side from the log. */
  readonly fromLog: number;
  /** What `compare` would send, before any repeats. */
  forecast(calls: readonly DrawnCall[]): Usage;
  /** Undefined if answers are missing. */
  compare(calls: readonly DrawnCall[]): Promise<QuestionTraffic[] | undefined>;
}

export interface MatchedQuestion {
  before: RuledQuestion;
  after: RuledQuestion;
  renaming: Renaming;
}

/** Each of today's questions that the baseline has too. */
export function matchWithBaseline(
  { cases }: Suite,
  questions: readonly RuledQuestion[],
  baseline: Baseline,
): MatchedQuestion[] {
  const matches = matchQuestions(questions, baseline.questions);
  const earlier = matchCases(cases, baseline.cases);
  return questions.flatMap((after) => {
    const before = matches.get(after.id);
    return before ? [{ before, after, renaming: matchOptionsOn(cases, earlier, before, after).replacement }] : [];
  });
}

/** A new question that takes an old one's place may be that one, renamed and reworded, so it cannot be passed over. */
export function noteUnmatched(
  questions: readonly RuledQuestion[],
  baseline: Baseline,
  matched: readonly MatchedQuestion[],
  { gaps, notices }: Pick<ReplaySides, 'gaps' | 'notices'>,
): void {
  const added = shortlist(idsOf(questions.filter((each) => !matched.some(({ after }) => after === each))));
  const gone = shortlist(idsOf(baseline.questions.filter((each) => !matched.some(({ before }) => before === each))));
  if (added.total === 0) return;
  if (gone.total > 0) gaps.push(message('replay.replaced', { added, gone }));
  else notices.push(message('replay.newQuestions', { questions: added }));
}

/** What the service bills for a request besides its state and questions. */
export const REQUEST_TOKENS = 261;

/** A rough count: four characters of ASCII make a token, and so does any other character. */
export function tokensIn(text: string): number {
  const others = (Buffer.byteLength(text) - text.length) / 2;
  return others + (text.length - others) / 4;
}

export function usageOf(requests: number, tokens: number, price: number): Usage {
  return { requests: Math.round(requests), inputTokens: Math.round(tokens), dollars: (tokens * price) / 1e6 };
}

/** One message for each cause. A case can be skipped and a logged call cannot, so that advice is left out. */
export function callGaps(unanswered: readonly Unanswered[]): Message[] {
  return Array.from(groupBy(unanswered, ({ failure }) => JSON.stringify(failure.cause)).values(), (group) => {
    const { cause, fix } = group[0].failure;
    const calls = shortlist(unique(idsOf(group)), 3);
    return message('replay.unanswered', { calls, cause, fix: fix?.code === 'refusal.skip' ? undefined : fix });
  });
}

/** With fewer calls than this, and than half of the draw, a question would pass for want of evidence. */
const LEAST_COMPARED = 100;

/** Says which questions lack the baseline's side in some calls. Gives whether enough is left of each. */
export function isCovered(
  traffic: readonly QuestionTraffic[],
  drawn: number,
  why: Message,
  { gaps, notices }: Pick<ReplaySides, 'gaps' | 'notices'>,
): boolean {
  for (const [compared, alike] of groupBy(traffic, ({ calls }) => calls.length)) {
    const facts = { questions: shortlist(alike.map(({ question }) => question.id)), n: drawn - compared, drawn, why };
    if (compared < Math.min(LEAST_COMPARED, drawn / 2)) gaps.push(message('replay.noOtherSide', facts));
    else if (compared < drawn) notices.push(message('replay.noOtherSide', facts));
  }
  if (traffic.length === 0) gaps.push(message('replay.nothingToCompare'));
  return gaps.length === 0;
}
