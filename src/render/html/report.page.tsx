import { render } from 'preact';
import { type FixedEntry, translatorOf } from '../../messages/entry.ts';
import { type CaseWords, HTML_CASES } from '../../messages/html-cases.ts';
import { type Language, languageNamed } from '../../model/message.ts';
import { CaseBrowser, Drawer } from './case-browser.tsx';
import type { CaseData } from './case-data.ts';
import { type Filter, titleOf } from './filter.ts';
import { LANGUAGE_TAGS, preferredLanguage, rememberLanguage, translatePage } from './language.ts';
import { moveInMatrix, placeOf } from './matrix-keys.ts';
import { type PackedCases, unpackCases } from './packing.ts';

/** What the reader has chosen. It changes only through `update`. */
interface ReportState {
  language: Language;
  /** Of the case browser. */
  filter: Filter;
  /** Of the drawer, while that is open. */
  list: Filter | null;
}

const closest = (target: EventTarget | null, selector: string): HTMLElement | null =>
  target instanceof Element ? target.closest(selector) : null;

/** A cell says where it is, and its matrix says the rest. */
function filterAt(target: EventTarget | null, { questions }: CaseData): Filter | null {
  const button = closest(target, 'button');
  const owner = closest(button, '[data-list]');
  if (!button || !owner?.dataset.list) return null;
  const filter: Filter = JSON.parse(owner.dataset.list);
  if (owner === button) return filter;
  const labels = questions.find(({ id }) => id === filter.question)?.labels;
  const { row, column } = placeOf(button);
  return { ...filter, label: labels?.[row], decision: labels?.[column] };
}

function start(language: Language): void {
  const [json, browser] = [document.querySelector('#page-data')?.textContent, document.querySelector('#case-browser')];
  const drawer = document.querySelector('dialog');
  if (!json || !browser || !drawer) return;
  const { translations, cases }: { translations: FixedEntry[]; cases: PackedCases } = JSON.parse(json);
  const data = unpackCases(cases);
  const onlyQuestion = data.questions.length === 1 ? data.questions[0] : undefined;
  const state: ReportState = { language, filter: { question: onlyQuestion?.id }, list: null };
  const words = (): CaseWords => translatorOf(HTML_CASES, state.language);

  const update = (change: Partial<ReportState>): void => {
    const { language, filter, list } = Object.assign(state, change);
    if (LANGUAGE_TAGS[language] !== document.documentElement.lang) translatePage(translations, language);
    for (const radio of document.querySelectorAll<HTMLInputElement>('[name=language]'))
      radio.checked = radio.value === language;
    const shared = { data, words: words() };
    render(<CaseBrowser {...shared} filter={filter} onFilter={(next) => update({ filter: next })} />, browser);
    render(list && <Drawer {...shared} filter={list} onClose={() => update({ list: null })} />, drawer);
    if (!list) drawer.close();
    else if (!drawer.open) drawer.showModal();
  };

  // The event comes a moment after Escape, by when another list may be open.
  drawer.addEventListener('close', () => drawer.open || update({ list: null }));
  document.addEventListener('click', ({ target }) => {
    const list = filterAt(target, data);
    // Only the backdrop is the dialog itself.
    if (list || target === drawer) update({ list });
    const anchor = closest(target, 'a[href^="#question-"]')?.getAttribute('href');
    if (anchor) document.querySelector(anchor)?.setAttribute('open', '');
  });
  document.addEventListener('change', ({ target }) => {
    const chosen = languageNamed(closest(target, '[name=language]')?.getAttribute('value'));
    if (!chosen) return;
    rememberLanguage(chosen);
    update({ language: chosen });
  });
  // Named on demand: in the file, the names would be most of a large matrix.
  document.addEventListener('pointerover', ({ target }) => {
    const cell = closest(target, '.matrix button');
    const filter = filterAt(cell, data);
    if (cell && filter) cell.title = titleOf(data, filter, words());
  });
  document.addEventListener('pointerout', ({ target }) => closest(target, '.matrix button')?.removeAttribute('title'));
  document.addEventListener('keydown', moveInMatrix);

  browser.replaceChildren();
  update({});
}

// This runs before the body is read, so a page in another language than the reader's is never painted.
const { documentElement: root } = document;
const preferred = preferredLanguage();
if (LANGUAGE_TAGS[preferred] !== root.lang) root.style.visibility = 'hidden';
document.addEventListener('DOMContentLoaded', () => {
  root.style.visibility = '';
  start(preferred);
});
