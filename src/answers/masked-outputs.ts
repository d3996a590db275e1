import type { CaseFacts } from '../model/case.ts';
import { isSet, type Label } from '../model/label.ts';
import { MASKED, membersOf, setName } from '../model/output.ts';
import type { Question } from '../model/question.ts';
import type { Outputs } from '../model/trace.ts';
import { optionsIn } from '../model/traced-run.ts';
import { Masker } from '../text/mask/mask.ts';

function valuesNamedBy(output: Question, label: Label | undefined): readonly string[] {
  return typeof label === 'string' && isSet(output) ? membersOf(label) : optionsIn(label);
}

/** A case's outputs as baselines and reports may hold them. A value that the settings or its label name is in git already. */
export function maskedOutputs(
  declared: readonly Question[],
  outputs: Outputs,
  { labels }: Pick<CaseFacts, 'labels'>,
): Outputs {
  const result = new Map(outputs);
  const masker = new Masker();
  for (const output of declared) {
    const value = outputs.get(output.id);
    if (value === undefined || output.options.length > 0) continue;
    const named = valuesNamedBy(output, labels.get(output.id));
    const mask = (text: string): string => {
      const masked = named.includes(text) ? text : masker.text(text, '', output.id);
      return masked === text ? text : MASKED + masked;
    };
    result.set(output.id, isSet(output) ? setName(membersOf(value).map(mask)) : mask(value));
  }
  return result;
}
