import { Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { LABEL_PAGE } from '../../messages/label-page.ts';
import { LANGUAGE_TAGS } from '../../render/html/language.ts';
import type { Snapshot } from '../protocol.ts';
import { open } from './commands.ts';
import { COMMANDS, TABS } from './keys.ts';
import { needsSearch } from './options.ts';
import { activeRow, page, queue, setLanguage, shownCase, update, whenIdle, words } from './store.ts';

function Tabs({ counts, done }: Snapshot): JSX.Element {
  const progress = { done: done[queue()], all: done[queue()] + counts[queue()] };
  const caption = words('header.progress', progress);
  return (
    <>
      <nav class="row">
        {TABS.map(({ tab, key }) => (
          <button
            key={tab}
            type="button"
            class="row"
            aria-current={tab === page.tab}
            onClick={() => whenIdle(() => open(tab))}
          >
            <kbd>{key}</kbd>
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

type PageCommand = keyof typeof COMMANDS;

function offered(): PageCommand[] {
  if (!shownCase()) return ['undo', 'help'];
  const always: PageCommand[] = ['skip', 'undo', 'note', 'blank'];
  if (page.tab === 'review') return ['keep', ...always, 'help'];
  return shownCase()?.isInSet ? [...always, 'help'] : [...always, 'discard', 'help'];
}

/** Letters are text in a box, so these take their place. */
const KEYS_IN_SEARCH: Partial<Record<PageCommand, string>> = { keep: 'Enter', skip: '→', undo: 'Ctrl+Z', help: '?' };

export function KeyBar(): JSX.Element {
  const question = activeRow()?.question;
  const direct = question && needsSearch(question) && page.note === undefined ? KEYS_IN_SEARCH : {};
  return (
    <footer class="keys bar row wrap hint">
      {offered().map((name) => (
        <button key={name} type="button" class="row" onClick={() => whenIdle(COMMANDS[name].run)}>
          {!direct[name] && <kbd class="escape">Esc</kbd>}
          <kbd>{direct[name] ?? COMMANDS[name].key}</kbd>
          {words(`command.${name}`)}
        </button>
      ))}
    </footer>
  );
}

export function Empty({ done, hasAnswers }: Snapshot): JSX.Element {
  const [text, command] =
    page.tab === 'review'
      ? hasAnswers
        ? [words('empty.reviewed')]
        : [words('empty.noBaseline'), 'jevreg accept']
      : done.inbox > 0
        ? [words('empty.check'), 'jevreg check']
        : [words('empty.sample'), 'jevreg sample shadow.jsonl'];
  return (
    <section class="empty stack">
      <span class="mark good" />
      <h2>{words(`empty.${queue()}`)}</h2>
      <p>{text}</p>
      {command && <code class="card literal">{command}</code>}
    </section>
  );
}

const KEY_HELP = [
  ['1 … 9 0', 'help.choose'],
  ['Y N', 'help.yesOrNo'],
  ['Enter', 'help.enter'],
  ['Esc /', 'help.search'],
  ['↑ ↓', 'help.move'],
  ['S →', 'help.skip'],
  ['←', 'help.back'],
  ['Z Ctrl+Z', 'help.undo'],
  ['M', 'help.note'],
  ['B', 'help.blank'],
  ['X', 'help.discard'],
  ['J K PgDn PgUp', 'help.scroll'],
  ['I W R', 'help.tabs'],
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
