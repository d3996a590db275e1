import type { Option } from '../../model/question.ts';
import { readable } from '../../text/json-text.ts';
import { fold } from '../../text/strings.ts';
import type { ShownQuestion } from '../protocol.ts';
import { say } from './strings.ts';

const DIGIT_KEYS = 10;

export const needsSearch = ({ options }: ShownQuestion): boolean => options.length > DIGIT_KEYS;

export function nameOf({ type, options }: ShownQuestion, option: Option): string {
  if (type === 'noul') return option === 1 ? say.yes : say.no;
  return type === 'score' ? say.level(options[option]!) : options[option]!;
}

/** What to type for an option. Levels, and options that are named by numbers, keep their own. */
export function keyOf(question: ShownQuestion, option: Option): string {
  if (question.type === 'noul') return option === 1 ? 'Y' : 'N';
  const [number, position] = needsSearch(question) ? [/^\d+$/, option + 1] : [/^\d$/, (option + 1) % DIGIT_KEYS];
  return question.options.every((name) => number.test(name)) ? question.options[option]! : String(position);
}

export function optionForKey(question: ShownQuestion, key: string): Option | undefined {
  if (needsSearch(question)) return undefined;
  const option = question.options.findIndex(
    (name, at) => fold(keyOf(question, at)) === key || (question.type === 'noul' && name === key),
  );
  return option < 0 ? undefined : option;
}

const spaced = (text: string): string => fold(text).replace(/[\s_./-]+/g, ' ');

/** The options to list, best match first. */
export function matching(question: ShownQuestion, query: string): Option[] {
  const all = question.options.map((_, option) => option);
  const wanted = spaced(query).trim();
  if (wanted === '') return question.type === 'noul' ? all.reverse() : all;
  const words = wanted.split(' ');
  const ranks = all.map((option) => {
    const name = spaced(question.options[option]!);
    const described = `${name} ${spaced(readable(question.descriptions[option] ?? '""'))}`;
    return [
      name === wanted,
      keyOf(question, option) === wanted,
      name.startsWith(wanted),
      words.every((word) => ` ${name}`.includes(` ${word}`)),
      words.every((word) => name.includes(word)),
      words.every((word) => described.includes(word)),
    ].indexOf(true);
  });
  return all.filter((option) => ranks[option]! >= 0).sort((a, b) => ranks[a]! - ranks[b]!);
}
