import { LANGUAGES, type Language } from '../model/message.ts';

/** The first language that we speak among tags such as `zh-CN`, which come in a browser's order of preference. */
export function browserLanguage(tags: readonly string[]): Language {
  const spoken = tags.flatMap((tag) =>
    LANGUAGES.filter((language) => new RegExp(`^\\s*${language}\\b`, 'i').test(tag)),
  );
  return spoken[0] ?? 'en';
}
