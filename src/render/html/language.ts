import { browserLanguage } from '../../messages/browser-language.ts';
import type { FixedEntry } from '../../messages/entry.ts';
import { type Language, languageNamed } from '../../model/message.ts';

/** For the `lang` attribute, which picks the fonts and a screen reader's voice. */
export const LANGUAGE_TAGS: FixedEntry = { en: 'en', zh: 'zh-CN' };

const STORAGE_KEY = 'jevreg.language';

/** The reader's last choice, or else the browser's language. */
export function preferredLanguage(): Language {
  const ofBrowser = browserLanguage(navigator.languages);
  try {
    return languageNamed(localStorage.getItem(STORAGE_KEY)) ?? ofBrowser;
  } catch {
    return ofBrowser;
  }
}

export function rememberLanguage(language: Language): void {
  try {
    localStorage.setItem(STORAGE_KEY, language);
  } catch {
    // A sandboxed frame has no storage, so there the choice lasts until the page is closed.
  }
}

/** Only words are replaced, so what is open, chosen, focused or scrolled stays so. */
function translatePage(translations: readonly FixedEntry[], language: Language): void {
  document.documentElement.lang = LANGUAGE_TAGS[language];
  for (const element of document.querySelectorAll<HTMLElement>('[data-words]')) {
    const text = translations[Number(element.dataset.words)]?.[language];
    if (text === undefined) continue;
    if (element.dataset.in) element.setAttribute(element.dataset.in, text);
    // The browser holds its scroll position by a text node, which `textContent` would replace.
    else if (element.firstChild) element.firstChild.nodeValue = text;
    else element.append(text);
  }
}

/**
 * Shows a page of `renderPage` in the reader's language, and works its switch. `start` gets the page's data once the
 * body is there, and may return what else is to be done after a switch.
 */
export function startPage<Data>(
  start?: (data: Data, language: Language) => ((language: Language) => void) | undefined,
): void {
  // This runs before the body is read, so a page in another language than the reader's is never painted.
  const { documentElement: root } = document;
  const preferred = preferredLanguage();
  if (LANGUAGE_TAGS[preferred] !== root.lang) root.style.visibility = 'hidden';
  document.addEventListener('DOMContentLoaded', () => {
    root.style.visibility = '';
    const data: Data & { translations: FixedEntry[] } = JSON.parse(
      document.querySelector('#page-data')?.textContent ?? '',
    );
    if (LANGUAGE_TAGS[preferred] !== root.lang) translatePage(data.translations, preferred);
    const onSwitch = start?.(data, preferred);
    for (const radio of document.querySelectorAll<HTMLInputElement>('[name=language]')) {
      radio.checked = radio.value === preferred;
      radio.addEventListener('change', () => {
        const chosen = languageNamed(radio.value) ?? preferred;
        rememberLanguage(chosen);
        translatePage(data.translations, chosen);
        onSwitch?.(chosen);
      });
    }
  });
}
