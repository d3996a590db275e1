import { translatorOf } from '../../messages/entry.ts';
import { LABEL_PAGE } from '../../messages/label-page.ts';
import type { Language } from '../../model/message.ts';
import { preferredLanguage, rememberLanguage } from '../../render/html/language.ts';

/** Read it while drawing and keep no sentence, so that everything on screen follows the switch. */
export let words = translatorOf(LABEL_PAGE, preferredLanguage());

export function setLanguage(language: Language): void {
  words = translatorOf(LABEL_PAGE, language);
  rememberLanguage(language);
}
