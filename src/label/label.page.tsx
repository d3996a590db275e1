import { type JSX, render } from 'preact';
import { LANGUAGE_TAGS } from '../render/html/language.ts';
import { CasePanes } from './page/case.tsx';
import { refresh } from './page/commands.ts';
import { Empty, Header, Help, KeyBar } from './page/frame.tsx';
import { onKeyDown } from './page/keys.ts';
import { words } from './page/language.ts';
import { RecapLine } from './page/reveal.tsx';
import { drawWith, page, whenIdle } from './page/store.ts';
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
      <main aria-busy={isBusy}>
        {error && (
          <div class="alert" role="alert">
            <p>
              {words(`refusal.${error.refusal}`)}
              {error.detail && <samp>{error.detail[words.language]}</samp>}
            </p>
            {!snapshot && (
              <button type="button" class="primary" onClick={() => whenIdle(refresh)}>
                {words('command.retry')}
              </button>
            )}
          </div>
        )}
        {snapshot && snapshot.held.length > 0 && (
          <p class="alert held">
            {words('notice.held')}
            <samp>{snapshot.held.map((problem) => problem[words.language]).join('\n')}</samp>
          </p>
        )}
        {snapshot && <Work {...snapshot} />}
      </main>
      {snapshot && (
        <footer>
          <div class="status" role="status">
            {notice ? <p>{notice()}</p> : recap && <RecapLine {...recap} />}
          </div>
          <KeyBar />
        </footer>
      )}
      {showsHelp && <Help />}
    </>
  );
}

const root = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'app' }));

drawWith(() => {
  render(<App />, root);
  if (page.snapshot) document.title = `${page.snapshot.suite} · jevreg`;
  document.documentElement.lang = LANGUAGE_TAGS[words.language];
});
document.addEventListener('keydown', onKeyDown);
window.addEventListener('focus', () => whenIdle(refresh));
refresh();
