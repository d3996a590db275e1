import { type JSX, render } from 'preact';
import { LANGUAGE_TAGS } from '../render/html/language.ts';
import { CasePanes } from './page/case.tsx';
import { refresh } from './page/commands.ts';
import { Empty, Header, Help, KeyBar } from './page/frame.tsx';
import { onKeyDown } from './page/keys.ts';
import { RecapLine } from './page/reveal.tsx';
import { drawWith, page, whenIdle, words } from './page/store.ts';
import { WritePanes } from './page/write.tsx';
import type { Snapshot } from './protocol.ts';

function Work(snapshot: Snapshot): JSX.Element {
  const { item } = snapshot;
  if (page.tab === 'write') return <WritePanes {...snapshot} />;
  return item ? <CasePanes key={item.id} item={item} /> : <Empty {...snapshot} />;
}

function App(): JSX.Element {
  const { snapshot, notice, error, recap, isBusy, showsHelp } = page;
  return (
    <>
      <Header snapshot={snapshot} />
      <main class="stack" aria-busy={isBusy}>
        {error && (
          <div class="alert card stack" role="alert">
            <p>
              {words(`refusal.${error.refusal}`)}
              {error.detail && <samp class="text literal">{error.detail[words.language]}</samp>}
            </p>
            {!snapshot && (
              <button type="button" class="primary card" onClick={() => whenIdle(refresh)}>
                {words('command.retry')}
              </button>
            )}
          </div>
        )}
        {snapshot && snapshot.held.length > 0 && (
          <p class="alert held card">
            {words('notice.held')}
            <samp class="text literal">{snapshot.held.map((problem) => problem[words.language]).join('\n')}</samp>
          </p>
        )}
        {snapshot && <Work {...snapshot} />}
      </main>
      <div class="status row" role="status">
        {notice ? <p>{notice()}</p> : recap && <RecapLine {...recap} />}
      </div>
      {snapshot && <KeyBar />}
      {showsHelp && <Help />}
    </>
  );
}

const root = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'app', className: 'stack' }));

drawWith(() => {
  render(<App />, root);
  if (page.snapshot) document.title = `${page.snapshot.suite} · jevreg`;
  document.documentElement.lang = LANGUAGE_TAGS[words.language];
});
document.addEventListener('keydown', onKeyDown);
window.addEventListener('focus', () => whenIdle(refresh));
refresh();
