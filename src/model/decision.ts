import type { Rules } from '../suite/rules.ts';
import type { Answer, Draws } from './answer.ts';
import type { Option } from './question.ts';

/** Covers float tails such as 0.9299999999999999 wherever a probability meets a bound. */
export const EPSILON = 1e-9;

function mostProbable(probabilities: readonly number[], onTie: Option): Option {
  let best = onTie;
  for (let option = 0; option < probabilities.length; option++) {
    if (probabilities[option]! > probabilities[best]! + EPSILON) best = option;
  }
  return best;
}

export function decide({ threshold }: Pick<Rules, 'threshold'>, answer: Answer): Option {
  if (threshold !== undefined) return answer.probabilities[1]! >= threshold - EPSILON ? 1 : 0;
  return answer.choice ?? mostProbable(answer.probabilities, 0);
}

/** Gateways may drop `confidence`. A Choice's has a published formula; a Score's has none. */
export function confidenceOf({ confidence, choice, probabilities }: Answer): number | undefined {
  if (confidence !== undefined || choice === undefined) return confidence;
  const chance = 1 / probabilities.length;
  return chance === 1 ? 1 : (Math.max(...probabilities) - chance) / (1 - chance);
}

export function isEscalated({ minConfidence }: Pick<Rules, 'minConfidence'>, answer: Answer): boolean {
  return minConfidence !== undefined && (confidenceOf(answer) ?? 1) < minConfidence - EPSILON;
}

/** The mean of an answer and its repeats. */
export function settle(draws: Draws): Answer {
  const first = draws[0]!;
  if (draws.length === 1) return first;
  const mean = (read: (answer: Answer) => number | undefined): number | undefined => {
    const values = draws.map(read).filter((value) => value !== undefined);
    return values.length === 0 ? undefined : values.reduce((sum, value) => sum + value) / values.length;
  };
  const probabilities = first.probabilities.map((_, option) => mean((answer) => answer.probabilities[option])!);
  const isUnanimous = draws.every(({ choice }) => choice === first.choice);
  return {
    probabilities,
    choice: isUnanimous ? first.choice : mostProbable(probabilities, first.choice!),
    score: mean((answer) => answer.score),
    confidence: mean(confidenceOf),
  };
}
