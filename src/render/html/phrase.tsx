import { type ComponentChildren, createContext, h, type JSX, type SVGAttributes } from 'preact';
import { useContext } from 'preact/hooks';
import { CATALOGUE } from '../../messages/catalogue.ts';
import { type FixedEntry, type ParamsOf, type Translator, translatorOf } from '../../messages/entry.ts';
import { HTML } from '../../messages/html.ts';
import { HTML_CASES } from '../../messages/html-cases.ts';
import { HTML_QUESTIONS } from '../../messages/html-questions.ts';
import { LANGUAGES, type Language, type Message } from '../../model/message.ts';
import { getOrCreate } from '../../text/lists.ts';

// The page is drawn once, in the report's language. An element that reads differently in another language gets the
// number of its translation, and the page's script swaps the words in place.

const ENTRIES = { ...CATALOGUE, ...HTML, ...HTML_QUESTIONS, ...HTML_CASES };
type PageCode = keyof typeof ENTRIES;
type PageWords = Translator<typeof ENTRIES>;

export const PAGE_WORDS: Record<Language, PageWords> = {
  en: translatorOf(ENTRIES, 'en'),
  zh: translatorOf(ENTRIES, 'zh'),
};

/** Words for the page. A string is the same in every language. */
export type Phrase = string | Message | ((words: PageWords) => string);

export function phrase<C extends PageCode>(code: C, ...[params]: ParamsOf<(typeof ENTRIES)[C]>): Message {
  return { code, params: params ?? {} };
}

export function translationOf(text: Phrase): FixedEntry {
  const inWords = (words: PageWords): string =>
    typeof text === 'string' ? text : typeof text === 'function' ? text(words) : words.say(text);
  return { en: inWords(PAGE_WORDS.en), zh: inWords(PAGE_WORDS.zh) };
}

/** The language being drawn, and the number given to each translation so far, by its JSON. */
export const Drawing = createContext<{ language: Language; numbers: Map<string, number> }>({
  language: 'en',
  numbers: new Map(),
});

interface WordedProps {
  'data-words'?: number;
  'data-in'?: string;
  'aria-label'?: string;
  children?: string;
}

/** The props that put a phrase into an element: as its only text, or in one attribute. */
export function useWords(text: Phrase, attribute?: 'aria-label' | 'title'): WordedProps {
  const { language, numbers } = useContext(Drawing);
  const translation = translationOf(text);
  const shown = { [attribute ?? 'children']: translation[language] };
  if (LANGUAGES.every((other) => translation[other] === translation[language])) return shown;
  const number = getOrCreate(numbers, JSON.stringify(translation), () => numbers.size);
  return { ...shown, 'data-words': number, 'data-in': attribute };
}

type SayProps = { text: Phrase; as?: keyof JSX.IntrinsicElements } & SVGAttributes;

/** A phrase as the text of an element. With no element named, it gets a span only where it needs one. */
export function Say({ text, as, ...attributes }: SayProps): ComponentChildren {
  const props = useWords(text);
  return as || 'data-words' in props ? h<object>(as ?? 'span', { ...attributes, ...props }) : props.children;
}

export function say<C extends PageCode>(code: C, ...params: ParamsOf<(typeof ENTRIES)[C]>): JSX.Element {
  return <Say text={phrase(code, ...params)} />;
}

const SLOT = '\0slot\0';

/** A whole sentence with an element in it, wherever each language puts the slot. */
export function Around(props: { sentence: (slot: string) => Message; children: ComponentChildren }): JSX.Element {
  const part = (at: number): JSX.Element => (
    <Say text={(words) => words.say(props.sentence(SLOT)).split(SLOT)[at] ?? ''} />
  );
  return (
    <>
      {part(0)}
      {props.children}
      {part(1)}
    </>
  );
}
