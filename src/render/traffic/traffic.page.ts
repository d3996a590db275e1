import type { FixedEntry } from '../../messages/entry.ts';
import { type Language, languageNamed } from '../../model/message.ts';
import { LANGUAGE_TAGS, preferredLanguage, rememberLanguage, translatePage } from '../html/language.ts';

function show(language: Language): void {
  const data: { translations: FixedEntry[] } = JSON.parse(document.querySelector('#page-data')?.textContent ?? '');
  translatePage(data.translations, language);
  for (const radio of document.querySelectorAll<HTMLInputElement>('[name=language]'))
    radio.checked = radio.value === language;
}

// This runs before the body is read, so a page in another language than the reader's is never painted.
const { documentElement: root } = document;
const preferred = preferredLanguage();
if (LANGUAGE_TAGS[preferred] !== root.lang) root.style.visibility = 'hidden';
document.addEventListener('DOMContentLoaded', () => {
  root.style.visibility = '';
  show(preferred);
});
document.addEventListener('change', ({ target }) => {
  const chosen = target instanceof HTMLInputElement ? languageNamed(target.value) : undefined;
  if (!chosen) return;
  rememberLanguage(chosen);
  show(chosen);
});
