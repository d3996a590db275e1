import { browserLanguage } from '../../messages/browser-language.ts';
import { translatorOf } from '../../messages/entry.ts';
import { LABEL_PAGE } from '../../messages/label-page.ts';
import type { Language } from '../../model/message.ts';

/** The switch is kept in the address, so that it survives a reload. */
const chosen = new URLSearchParams(location.search).getAll('lang');

/** Read it while drawing and keep no sentence, so that everything on screen follows the switch. */
export let words = translatorOf(LABEL_PAGE, browserLanguage([...chosen, ...navigator.languages]));

export function setLanguage(language: Language): void {
  words = translatorOf(LABEL_PAGE, language);
  history.replaceState(null, '', `?lang=${language}`);
}
