import { Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { LABEL_PAGE } from '../../messages/label-page.ts';
import { LANGUAGE_TAGS } from '../../render/html/language.ts';
import type { Snapshot } from '../protocol.ts';
import { openTab } from './commands.ts';
import { answering, canAnswer } from './intent.ts';
import { COMMANDS, type PageCommand, TABS } from './keys.ts';
import { needsSearch } from './options.ts';
import { activeRow, currentTab, page, setLanguage, update, words } from './store.ts';

function isSearching(): boolean {
  const question = activeRow()?.question;
  return question !== undefined && needsSearch(question);
}

/** Beside a search box, letters are text. */
const shownKey = (key: string): string => (isSearching() && /^[A-Z]$/.test(key) ? `Alt+${key}` : key);

function Tabs({ counts, done }: Snapshot): JSX.Element {
  const queue = currentTab() === 'review' ? 'review' : 'inbox';
  const progress = { done: done[queue], all: done[queue] + counts[queue] };
  const caption = words('header.progress', progress);
  return (
    <>
      <nav class="row">
        {TABS.map(({ tab, key }) => (
          <button key={tab} type="button" class="row" aria-current={tab === currentTab()} onClick={() => openTab(tab)}>
            <kbd class={isSearching() ? 'unseen' : undefined}>{key}</kbd>
            {words(`tab.${tab}`)}
            {tab !== 'write' && <span class="chip">{counts[tab]}</span>}
          </button>
        ))}
      </nav>
      <p class="progress row hint">
        {progress.all > 0 && <strong>{caption}</strong>}
        {progress.all > 0 && <progress value={progress.done} max={progress.all} aria-label={caption} />}
        <span>{words('header.inSet', { n: counts.set })}</span>
      </p>
    </>
  );
}

function LanguageSwitch(): JSX.Element {
  const language = words.language === 'en' ? 'zh' : 'en';
  return (
    <button
      type="button"
      class="language card hint"
      lang={LANGUAGE_TAGS[language]}
      // The focus stays in the box that has it, or the next letters typed would be taken for commands.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => setLanguage(language)}
    >
      {LABEL_PAGE['language.name'][language]}
    </button>
  );
}

export function Header({ snapshot }: { snapshot: Snapshot | undefined }): JSX.Element {
  return (
    <header class="bar row wrap">
      <h1 class="clip">
        jevreg <bdi class="hint">{snapshot?.suite}</bdi>
      </h1>
      {snapshot && <Tabs {...snapshot} />}
      <LanguageSwitch />
    </header>
  );
}

function offered(): (keyof typeof COMMANDS)[] {
  if (!page.item) return ['undo', 'help'];
  const always = ['undo', 'note', 'blank'] as const;
  const discard = page.item.isInSet ? [] : (['discard'] as const);
  if (currentTab() === 'review') return ['keep', 'skip', ...always, 'help'];
  return [
    ...(currentTab() === 'all' ? (['list', 'next'] as const) : (['skip'] as const)),
    ...always,
    ...discard,
    'help',
  ];
}

function clickFor({ run, when }: PageCommand): (event: MouseEvent) => void {
  return when === canAnswer ? answering(run) : () => (when?.() ?? true) && run();
}

export function KeyBar(): JSX.Element {
  return (
    <footer class="keys bar row wrap hint">
      {offered().map((name) => (
        <button key={name} type="button" class="row" onClick={clickFor(COMMANDS[name])}>
          {!page.item && <kbd class="escape">Esc</kbd>}
          <kbd>{shownKey(COMMANDS[name].key)}</kbd>
          {words(`command.${name}`)}
        </button>
      ))}
    </footer>
  );
}

interface EmptyText {
  title: string;
  text: string;
  command?: string;
  /** False where there is work that this page cannot offer. */
  isDone: boolean;
}

function emptyText({ tab, done, counts, unchecked }: Snapshot): EmptyText {
  const taken = counts[tab === 'review' ? tab : 'inbox'];
  if (taken > 0) return { title: words('empty.taken'), text: words('empty.withOthers', { n: taken }), isDone: false };
  if (tab === 'review') {
    if (unchecked.cases === 0) return { title: words('empty.review'), text: words('empty.reviewed'), isDone: true };
    const title = words('empty.unchecked', { n: unchecked.cases });
    return { title, text: words('empty.noBaseline', unchecked), command: 'jevreg accept', isDone: false };
  }
  const title = words('empty.inbox');
  if (done.inbox > 0) return { title, text: words('empty.check'), command: 'jevreg check', isDone: true };
  return { title, text: words('empty.sample'), command: 'jevreg sample shadow.jsonl', isDone: true };
}

export function Empty(snapshot: Snapshot): JSX.Element {
  const { title, text, command, isDone } = emptyText(snapshot);
  return (
    <section class="empty stack">
      {isDone && <span class="mark good" />}
      <h2>{title}</h2>
      <p>{text}</p>
      {command && <code class="card literal">{command}</code>}
    </section>
  );
}

const KEY_HELP = [
  ['1 … 9 0', 'help.choose'],
  ['Y N', 'help.yesOrNo'],
  ['Enter', 'help.enter'],
  ['+ - .', 'help.several'],
  ['Alt', 'help.search'],
  ['Esc', 'help.escape'],
  ['↑ ↓', 'help.move'],
  ['S →', 'help.skip'],
  ['←', 'help.back'],
  ['Z Ctrl+Z', 'help.undo'],
  ['M', 'help.note'],
  ['B', 'help.blank'],
  ['X', 'help.discard'],
  ['J K PgDn PgUp', 'help.scroll'],
  ['I W R A', 'help.tabs'],
] as const;

export function Help(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => update({ showsHelp: false });
  return (
    <dialog ref={dialog} class="card roomy" aria-labelledby="help" onClose={close}>
      <h2 id="help">{words('help.title')}</h2>
      <dl>
        {KEY_HELP.map(([keys, meaning]) => (
          <Fragment key={keys}>
            <dt class="row">{keys.split(' ').map((key) => (key === '…' ? key : <kbd key={key}>{key}</kbd>))}</dt>
            <dd>{words(meaning)}</dd>
          </Fragment>
        ))}
      </dl>
      <button type="button" class="primary card row" onClick={close}>
        {words('help.close')} <kbd>Esc</kbd>
      </button>
    </dialog>
  );
}
