import { message } from '../model/message.ts';
import { isSettledRight } from '../model/observation.ts';
import { type Reason, reason } from '../model/reason.ts';
import { observationOf } from '../model/run.ts';
import { questionCount } from '../model/trace.ts';
import { shortlist, unique } from '../text/lists.ts';
import { isRestated, type Pairing } from './pairing.ts';

/** What the gate cannot vouch for in an application, since it sees neither the old code nor the new. */
export function* traceReasons(pairing: Pairing): Generator<Reason> {
  const { candidate, questions, tracePairs } = pairing;
  const fewer = [...tracePairs.values()]
    .filter((pair) => !pair.isIdentical && !isRestated(pairing, pair.item))
    .filter(
      ({ before, after, rerun }) =>
        Math.max(questionCount(after), questionCount(rerun ?? after)) < questionCount(before),
    )
    .map(({ item }) => item.id);
  if (fewer.length > 0)
    yield reason('cover', message('review.fewerQuestions', { cases: shortlist(fewer, 3) }), { cases: fewer });
  const wrong = unique(
    questions.flatMap(({ after, unpaired }) =>
      unpaired.flatMap(({ id }) => {
        const observation = observationOf(candidate, after.id, id);
        return observation && !isSettledRight(observation) ? [id] : [];
      }),
    ),
  );
  if (wrong.length > 0)
    yield reason('cover', message('review.newAndWrong', { cases: shortlist(wrong, 3) }), { cases: wrong });
}
