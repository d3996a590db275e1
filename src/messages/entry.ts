import type { Language, Message } from '../model/message.ts';

/** Puts a message that is a parameter of another into the same language. */
export type Say = (message: Message) => string;

/** One sentence in every language. Leaving a language out does not compile. */
export type Entry<Params> = Record<Language, (params: Params, say: Say) => string>;
export type FixedEntry = Record<Language, string>;
export type Catalogue = Record<string, FixedEntry | Entry<never>>;

/** What follows the code in a call: the entry's parameters, or nothing if it has none. */
export type ParamsOf<E> = E extends FixedEntry ? [] : E extends Entry<infer Params> ? [Params & object] : never;

/** Gives both languages the type of the parameters. */
export function entry<Params>(words: Entry<Params>): Entry<Params> {
  return words;
}

/** Words in one language: by code for a renderer's own sentences, and with `say` for messages that came in data. */
export interface Translator<Entries extends Catalogue> {
  <C extends keyof Entries & string>(code: C, ...params: ParamsOf<Entries[C]>): string;
  say: Say;
  language: Language;
}

export function translatorOf<Entries extends Catalogue>(entries: Entries, language: Language): Translator<Entries> {
  const say: Say = ({ code, params }) => {
    // A baseline from a later jevreg can hold a code that this one lacks.
    const words = entries[code]?.[language] ?? `${code} ${JSON.stringify(params)}`;
    return typeof words === 'string' ? words : words(params as never, say);
  };
  const translate = (code: string, params: object = {}): string => say({ code, params });
  return Object.assign(translate, { say, language }) as Translator<Entries>;
}
