import type { Pairing } from '../../gate/pairing.ts';
import { differencesOf, type TraceDifferences } from '../../gate/trace-edits.ts';
import { probabilityOf } from '../../model/answer.ts';
import { decide } from '../../model/decision.ts';
import { NO_RULES } from '../../model/rules.ts';
import { differingOutputs, givenAnswer, type TracedCall } from '../../model/trace.ts';
import { TYPES } from '../../model/types/index.ts';
import { round } from '../../text/numbers.ts';
import type { CallReport, ChangedCalls } from './types.ts';

function callReport({ asked }: TracedCall): CallReport {
  const answers = asked.map((each) => {
    const { question } = each;
    const answer = givenAnswer(each);
    const decision = TYPES[question.type].forecastOption(decide({ ...question, rules: NO_RULES }, answer));
    const probability = round(probabilityOf(answer, decision), 4);
    return {
      question: question.id,
      type: question.type,
      decision,
      probability,
      ...(answer.score !== undefined && { score: round(answer.score, 4) }),
    };
  });
  return { state: null, answers };
}

function causeOf({ isCode, isState, isModel, reworded }: TraceDifferences): ChangedCalls['cause'] {
  if (isCode) return 'code';
  if (reworded.length > 0) return 'wording';
  if (isState) return 'state';
  return isModel ? 'model' : 'answers';
}

/** The calls and answers behind each changed output, by case id. */
export function changedCalls(pairing: Pairing): Map<string, ChangedCalls> {
  const found = new Map<string, ChangedCalls>();
  for (const [id, differences] of differencesOf(pairing)) {
    const pair = pairing.tracePairs.get(id);
    if (!pair || differingOutputs(pair.before.outputs, pair.after.outputs).length === 0) continue;
    found.set(id, {
      cause: causeOf(differences),
      before: pair.before.calls.map(callReport),
      after: pair.after.calls.map(callReport),
    });
  }
  return found;
}
