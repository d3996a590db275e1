import { activate, choose, discard, keep, open, saveNote, skip, startNote, undo, write } from './commands.ts';
import { matching, optionForKey } from './options.ts';
import { activeRow, NO_SEARCH, page, update, whenIdle } from './store.ts';

type Run = () => void;
type Keys = Record<string, Run | undefined>;

const byId = (id: string): HTMLElement | null => document.getElementById(id);

function focusedBox(): HTMLInputElement | HTMLTextAreaElement | undefined {
  const element = document.activeElement;
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
}

function scrollState(direction: 1 | -1): void {
  const state = byId('state');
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

export const TAB_KEYS = { inbox: 'I', write: 'W', review: 'R' } as const;

/** These work in an empty search box too. */
const MOVES: Keys = {
  arrowright: () => skip(),
  arrowleft: () => skip(-1),
  pagedown: () => scrollState(1),
  pageup: () => scrollState(-1),
  'mod+z': undo,
  '?': COMMANDS.help.run,
};

const SHORTCUTS: Keys = {
  ...MOVES,
  ...Object.fromEntries(Object.values(COMMANDS).map(({ key, run }) => [key.toLowerCase(), run])),
  i: () => open('inbox'),
  w: () => open('write'),
  r: () => open('review'),
  j: MOVES.pagedown,
  k: MOVES.pageup,
  arrowup: () => activate(page.active - 1),
  arrowdown: () => activate(page.active + 1),
  '/': () => byId('search')?.focus(),
};

function searchKeys(): Keys {
  const found = matching(activeRow()!.question, page.query);
  const marked = found[page.cursor];
  return {
    ...(page.query === '' && MOVES),
    pagedown: MOVES.pagedown,
    pageup: MOVES.pageup,
    arrowdown: () => update({ cursor: Math.min(page.cursor + 1, found.length - 1) }),
    arrowup: () => (page.cursor < 0 ? activate(page.active - 1) : update({ cursor: page.cursor - 1 })),
    enter: marked !== undefined ? () => choose(marked) : page.query === '' ? keep : undefined,
    escape: () => {
      update(NO_SEARCH);
      byId('active')?.focus();
    },
  };
}

/** What a key does, given where the focus is. */
function meaningOf(key: string): Run | undefined {
  const box = focusedBox();
  if (page.showsHelp) return key === '?' || key === 'escape' ? () => update({ showsHelp: false }) : undefined;
  if (box?.id === 'search') return searchKeys()[key];
  if (box?.id === 'note') return ({ enter: saveNote, escape: () => update({ note: undefined }) } as Keys)[key];
  if (page.tab === 'write' && key === 'mod+enter') return write;
  if (box) return key === 'escape' ? () => box.blur() : undefined;
  if (key === 'enter' && document.activeElement instanceof HTMLButtonElement) return undefined;
  const question = activeRow()?.question;
  const option = question && optionForKey(question, key);
  return option === undefined ? SHORTCUTS[key] : () => choose(option);
}

/** A key that was held back during a save. The focus may since have moved into a box, where it is text. */
function replay(key: string, typed: string): void {
  const [run, box] = [meaningOf(key), focusedBox()];
  if (run) run();
  else if (box && (typed.length === 1 || key === 'backspace')) {
    const [start, end] = [box.selectionStart!, box.selectionEnd!];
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
