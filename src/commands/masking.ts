import { hasDeclaredValues, isSet } from '../model/label.ts';
import type { Message } from '../model/message.ts';
import { isOutput } from '../model/output.ts';
import type { Question } from '../model/question.ts';
import type { Run } from '../model/run.ts';
import { labelledNames } from '../model/traced-run.ts';
import { Masker } from '../text/mask/mask.ts';

// For the commands whose result is no report of a check. They mask what `report/masked.ts` masks in one.

/** A server's or an application's error may quote a state, or the application's own data. */
export function maskedMessage<T extends Message>(fact: T): T {
  const masker = new Masker();
  const mask = (key: string, value: unknown): unknown =>
    typeof value === 'string' && key !== 'code' ? masker.text(value) : value;
  return { ...fact, params: JSON.parse(JSON.stringify(fact.params, mask)) };
}

/**
 * Gives a function that masks the decisions and classes of an application's question or output. Different ones stay
 * different. An output's declared values stay as they are, and so do the options that a label names.
 */
export function decisionMasker(run: Pick<Run, 'cases'>, question: Question): (name: string) => string {
  if (hasDeclaredValues(question) || (isSet(question) && question.options.length > 0)) return (name) => name;
  const kept = isOutput(question) ? undefined : labelledNames(run);
  const masker = new Masker();
  return (name) => (kept?.has(name) ? name : masker.text(name));
}
