import { Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Snapshot } from '../protocol.ts';
import { open } from './commands.ts';
import { COMMANDS, TAB_KEYS } from './keys.ts';
import { needsSearch } from './options.ts';
import { activeRow, page, queue, type Tab, update, whenIdle } from './store.ts';
import { say } from './strings.ts';

export function Header({ suite, counts, done }: Snapshot): JSX.Element {
  const [finished, all] = [done[queue()], done[queue()] + counts[queue()]];
  return (
    <header>
      <h1>
        jevreg <bdi>{suite}</bdi>
      </h1>
      <nav>
        {(Object.keys(TAB_KEYS) as Tab[]).map((tab) => (
          <button key={tab} type="button" aria-current={tab === page.tab} onClick={() => whenIdle(() => open(tab))}>
            <kbd>{TAB_KEYS[tab]}</kbd>
            {say.tabs[tab]}
            {tab !== 'write' && <span class="count">{counts[tab]}</span>}
          </button>
        ))}
      </nav>
      <p class="progress">
        {all > 0 && <strong>{say.progress(finished, all)}</strong>}
        {all > 0 && <progress value={finished} max={all} aria-label={say.progress(finished, all)} />}
        <span>{say.inSet(counts.set)}</span>
      </p>
    </header>
  );
}

type Command = keyof typeof COMMANDS;

function offered(): Command[] {
  if (!activeRow()) return ['undo', 'help'];
  const always: Command[] = ['skip', 'undo', 'note', 'blank'];
  if (page.tab === 'review') return ['keep', ...always, 'help'];
  return page.snapshot!.item!.isInSet ? [...always, 'help'] : [...always, 'discard', 'help'];
}

/** Letters are text in a box, so these take their place. */
const KEYS_IN_SEARCH: Partial<Record<Command, string>> = { keep: 'Enter', skip: '→', undo: 'Ctrl+Z', help: '?' };

export function KeyBar(): JSX.Element {
  const question = activeRow()?.question;
  const direct = question && needsSearch(question) && page.note === undefined ? KEYS_IN_SEARCH : {};
  return (
    <div class="keys">
      {offered().map((name) => (
        <button key={name} type="button" onClick={() => whenIdle(COMMANDS[name].run)}>
          {!direct[name] && <kbd class="escape">Esc</kbd>}
          <kbd>{direct[name] ?? COMMANDS[name].key}</kbd>
          {say.commands[name]}
        </button>
      ))}
    </div>
  );
}

export function Empty({ done, hasAnswers }: Snapshot): JSX.Element {
  const [text, command] =
    page.tab === 'review'
      ? hasAnswers
        ? [say.empty.reviewed]
        : [say.empty.noBaseline, 'jevreg accept']
      : done.inbox > 0
        ? [say.empty.check, 'jevreg check']
        : [say.empty.sample, 'jevreg sample shadow.jsonl'];
  return (
    <section class="empty">
      <span class="mark done" />
      <h2>{say.empty[queue()]}</h2>
      <p>{text}</p>
      {command && <code>{command}</code>}
    </section>
  );
}

export function Help(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const close = (): void => update({ showsHelp: false });
  return (
    <dialog ref={dialog} class="card" aria-labelledby="help" onClose={close}>
      <h2 id="help">{say.help.title}</h2>
      <dl>
        {say.help.keys.map(([keys, meaning]) => (
          <Fragment key={keys}>
            <dt>{keys!.split(' ').map((key) => (key === '…' ? key : <kbd key={key}>{key}</kbd>))}</dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <button type="button" class="primary" onClick={close}>
        {say.help.close} <kbd>Esc</kbd>
      </button>
    </dialog>
  );
}
