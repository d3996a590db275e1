import type { Language, Message } from '../model/message.ts';
import { CATALOGUE } from './catalogue.ts';
import { type Translator, translatorOf } from './entry.ts';

export type Words = Translator<typeof CATALOGUE>;

const WORDS: Record<Language, Words> = { en: translatorOf(CATALOGUE, 'en'), zh: translatorOf(CATALOGUE, 'zh') };

export function wordsIn(language: Language): Words {
  return WORDS[language];
}

export interface LanguageOption {
  /** The language of the sentences in the result. Default: the setting `language`, then English. */
  lang?: Language;
}

/** For what a team shares or a program reads, which must not depend on the locale of whoever ran the command. */
export function sharedWords({ lang }: LanguageOption, { language }: { language?: Language }): Words {
  return WORDS[lang ?? language ?? 'en'];
}

/** A message with its sentence, as the library and `--json` give it. */
export interface Sentence extends Message {
  text: string;
}

export function withText<T extends Message>(fact: T, words: Words): T & Sentence {
  return { ...fact, text: words.say(fact) };
}

/** Things to know that change no result: the sentences, and the same as messages. */
export interface Notices {
  notices: string[];
  noticeMessages: Message[];
}

export function noticesOf(messages: readonly Message[], words: Words): Notices {
  const bySentence = new Map(messages.map((notice) => [words.say(notice), notice]));
  return { notices: [...bySentence.keys()], noticeMessages: [...bySentence.values()] };
}
