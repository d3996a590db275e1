import { isSet } from '../model/label.ts';
import { type Message, message } from '../model/message.ts';
import { isOutputValue, setName, valueName } from '../model/output.ts';
import { hasOption, type Question } from '../model/question.ts';
import type { Outputs } from '../model/trace.ts';
import { elements, type JsonText, members } from '../text/json-text.ts';
import { shortlist } from '../text/lists.ts';
import { maskText } from '../text/mask/mask.ts';
import { clip } from '../text/strings.ts';

/** A label may be typed loosely, but code must return the very value. A long whole number keeps its digits. */
function nameOf(output: Question, text: JsonText): string | undefined {
  const value: unknown = JSON.parse(text);
  if (!isOutputValue(value)) return undefined;
  const name = /^-?\d{16,}$/.test(text) ? text : valueName(value);
  return output.options.length === 0 || hasOption(output, name) ? name : undefined;
}

function setNameOf(output: Question, text: JsonText): string | undefined {
  const names = text[0] === '[' ? elements(text).map((member) => nameOf(output, member)) : undefined;
  return names?.every((name) => name !== undefined) ? setName(names) : undefined;
}

/** Reads what the function returned. Whatever it returns beyond the declared outputs is its own affair. */
export function readReturned(
  declared: readonly Question[],
  returned: JsonText,
): Outputs | { cause: Message; fix: Message } {
  const given = new Map(members(returned));
  const outputs = new Map<string, string>();
  for (const output of declared) {
    const text = given.get(output.id);
    if (text === undefined)
      return { cause: message('output.missing', { output: output.id }), fix: message('output.returnEvery') };
    const name = isSet(output) ? setNameOf(output, text) : nameOf(output, text);
    if (name !== undefined) outputs.set(output.id, name);
    else {
      const cause = message('output.undeclared', { output: output.id, found: clip(maskText(text), 60) });
      const fix = message('output.mustBe', { values: shortlist(output.options, 12), isSet: isSet(output) });
      return { cause, fix };
    }
  }
  return outputs;
}
