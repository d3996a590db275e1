import type { QuestionView } from '../protocol.ts';
import { choose, discard, keep, moveToQuestion, open, saveNote, skip, startNote, undo, write } from './commands.ts';
import { matching, optionForKey } from './options.ts';
import { activeRow, NO_SEARCH, page, update, whenIdle } from './store.ts';

type KeyHandler = () => void;
type KeyMap = Record<string, KeyHandler | undefined>;

const element = (id: string): HTMLElement | null => document.getElementById(id);

function focusedBox(): HTMLInputElement | HTMLTextAreaElement | undefined {
  const focused = document.activeElement;
  return focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement ? focused : undefined;
}

function scrollState(direction: 1 | -1): void {
  const state = element('state');
  state?.scrollBy({ top: direction * state.clientHeight * 0.7 });
}

export const COMMANDS = {
  keep: { key: 'Enter', run: keep },
  skip: { key: 'S', run: () => skip() },
  undo: { key: 'Z', run: undo },
  note: { key: 'M', run: startNote },
  blank: { key: 'B', run: () => choose(null) },
  discard: { key: 'X', run: discard },
  help: { key: '?', run: () => update({ showsHelp: true }) },
};

export const TABS = [
  { tab: 'inbox', key: 'I' },
  { tab: 'write', key: 'W' },
  { tab: 'review', key: 'R' },
] as const;

/** These work in an empty search box too. */
const MOVES: KeyMap = {
  arrowright: () => skip(),
  arrowleft: () => skip(-1),
  pagedown: () => scrollState(1),
  pageup: () => scrollState(-1),
  'mod+z': undo,
  '?': COMMANDS.help.run,
};

const SHORTCUTS: KeyMap = {
  ...MOVES,
  ...Object.fromEntries(Object.values(COMMANDS).map(({ key, run }) => [key.toLowerCase(), run])),
  ...Object.fromEntries(TABS.map(({ tab, key }) => [key.toLowerCase(), () => open(tab)])),
  j: MOVES.pagedown,
  k: MOVES.pageup,
  arrowup: () => moveToQuestion(-1),
  arrowdown: () => moveToQuestion(1),
  '/': () => element('search')?.focus(),
};

const NOTE_KEYS: KeyMap = { enter: saveNote, escape: () => update({ note: undefined }) };

function searchKeys(question: QuestionView): KeyMap {
  const found = matching(question, page.query);
  const marked = found[page.cursor];
  return {
    ...(page.query === '' && MOVES),
    pagedown: MOVES.pagedown,
    pageup: MOVES.pageup,
    arrowdown: () => update({ cursor: Math.min(page.cursor + 1, found.length - 1) }),
    arrowup: () => (page.cursor < 0 ? moveToQuestion(-1) : update({ cursor: page.cursor - 1 })),
    enter: marked ? () => choose(marked.option) : page.query === '' ? keep : undefined,
    escape: () => {
      update(NO_SEARCH);
      element('active')?.focus();
    },
  };
}

/** What a key does, given where the focus is. */
function meaningOf(key: string): KeyHandler | undefined {
  const box = focusedBox();
  const question = activeRow()?.question;
  if (page.showsHelp) return key === '?' || key === 'escape' ? () => update({ showsHelp: false }) : undefined;
  if (question && box?.id === 'search') return searchKeys(question)[key];
  if (box?.id === 'note') return NOTE_KEYS[key];
  if (page.tab === 'write' && key === 'mod+enter') return write;
  if (box) return key === 'escape' ? () => box.blur() : undefined;
  if (key === 'enter' && document.activeElement instanceof HTMLButtonElement) return undefined;
  const option = question && optionForKey(question, key);
  return option === undefined ? SHORTCUTS[key] : () => choose(option);
}

/** A key that was held back during a save. The focus may since have moved into a box, where it is text. */
function replay(key: string, typed: string): void {
  const [run, box] = [meaningOf(key), focusedBox()];
  if (run) run();
  else if (box && (typed.length === 1 || key === 'backspace')) {
    const { selectionStart: start, selectionEnd: end } = box;
    if (start === null || end === null) return;
    if (key === 'backspace') box.setRangeText('', start === end ? Math.max(0, start - 1) : start, end, 'end');
    else box.setRangeText(typed, start, end, 'end');
    box.dispatchEvent(new Event('input'));
  }
}

export function onKeyDown(event: KeyboardEvent): void {
  // Safari ends the composition before the Enter that confirms it, and only keyCode tells.
  if (event.isComposing || event.keyCode === 229 || event.altKey || !event.key) return;
  const hasMod = event.ctrlKey || event.metaKey;
  const hasShift = event.shiftKey && (hasMod || event.key.length > 1);
  const key = `${hasMod ? 'mod+' : ''}${hasShift ? 'shift+' : ''}${event.key.toLowerCase()}`;
  const run = meaningOf(key);
  if (!run && !(page.isBusy && (key.length === 1 || ['enter', 'escape', 'backspace'].includes(key)))) return;
  event.preventDefault();
  // A key that is held down may scroll, but must not label a run of cases.
  if (event.repeat && !/^(arrow(up|down)|page(up|down)|j|k)$/.test(key)) return;
  whenIdle(() => replay(key, event.key), run === undo);
}
