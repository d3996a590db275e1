import type { Criterion, QuestionType } from '../../model/question.ts';
import { YES } from '../../model/types/noul.ts';
import { readable } from '../../text/json-text.ts';
import { fold } from '../../text/strings.ts';
import type { QuestionView } from '../protocol.ts';

const DIGIT_KEYS = 10;

export interface KeyedOption extends Criterion {
  /** What to type for it. */
  key: string;
  alternativeKey?: string;
}

export const needsSearch = ({ criteria }: QuestionView): boolean => criteria.length > DIGIT_KEYS;

/** Levels, and options that are named by numbers, keep their own numbers. */
function numbered(question: QuestionView): KeyedOption[] {
  const isLong = needsSearch(question);
  const hasOwnNumbers = question.criteria.every(({ option }) => (isLong ? /^\d+$/ : /^\d$/).test(option));
  return question.criteria.map((criterion, at) => ({
    ...criterion,
    key: hasOwnNumbers ? criterion.option : String(isLong ? at + 1 : (at + 1) % DIGIT_KEYS),
  }));
}

function yesThenNo({ criteria }: QuestionView): KeyedOption[] {
  return criteria
    .map((criterion) => ({ ...criterion, key: criterion.option === YES ? 'Y' : 'N', alternativeKey: criterion.option }))
    .reverse();
}

const LISTS: Record<QuestionType, (question: QuestionView) => KeyedOption[]> = {
  noul: yesThenNo,
  choice: numbered,
  score: numbered,
};

export const listedOptions = (question: QuestionView): KeyedOption[] => LISTS[question.type](question);

export function optionForKey(question: QuestionView, pressed: string): string | undefined {
  if (needsSearch(question)) return undefined;
  return listedOptions(question).find(({ key, alternativeKey }) => [fold(key), alternativeKey].includes(pressed))
    ?.option;
}

const spaced = (text: string): string => fold(text).replace(/[\s_./-]+/g, ' ');

/** The options that match a search, best first. */
export function matching(question: QuestionView, query: string): KeyedOption[] {
  const wanted = spaced(query).trim();
  if (wanted === '') return listedOptions(question);
  const hasEveryWord = (text: string, start = ''): boolean =>
    wanted.split(' ').every((word) => text.includes(start + word));
  function rankOf({ option, description, key }: KeyedOption): number {
    const name = spaced(option);
    return [
      name === wanted,
      key === wanted,
      name.startsWith(wanted),
      hasEveryWord(` ${name}`, ' '),
      hasEveryWord(name),
      hasEveryWord(`${name} ${spaced(readable(description ?? '""'))}`),
    ].indexOf(true);
  }
  return listedOptions(question)
    .map((listed) => ({ ...listed, rank: rankOf(listed) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
}
