import { type JSX, render } from 'preact';
import { CasePanes } from './page/case.tsx';
import { refresh } from './page/commands.ts';
import { Empty, Header, Help, KeyBar } from './page/frame.tsx';
import { onKeyDown } from './page/keys.ts';
import { RecapLine } from './page/reveal.tsx';
import { drawWith, page, whenIdle } from './page/store.ts';
import { say } from './page/strings.ts';
import { WritePanes } from './page/write.tsx';
import type { Snapshot } from './protocol.ts';

function Work(snapshot: Snapshot): JSX.Element {
  const { item, questions } = snapshot;
  if (page.tab === 'write') return <WritePanes {...snapshot} />;
  return item ? <CasePanes key={item.id} item={item} questions={questions} /> : <Empty {...snapshot} />;
}

function App(): JSX.Element {
  const { snapshot, notice, recap, isBusy, showsHelp } = page;
  return (
    <>
      {snapshot && <Header {...snapshot} />}
      <main aria-busy={isBusy}>
        {notice?.isError && (
          <div class="alert" role="alert">
            <p>
              {notice.text}
              {notice.detail && <samp>{notice.detail}</samp>}
            </p>
            {!snapshot && (
              <button type="button" class="primary" onClick={() => whenIdle(refresh)}>
                {say.retry}
              </button>
            )}
          </div>
        )}
        {snapshot && snapshot.held.length > 0 && (
          <p class="alert held">
            {say.held}
            <samp>{snapshot.held.join('\n')}</samp>
          </p>
        )}
        {snapshot && <Work {...snapshot} />}
      </main>
      {snapshot && (
        <footer>
          <div class="status" role="status">
            {notice && !notice.isError ? (
              <p>{notice.text}</p>
            ) : (
              recap && <RecapLine recap={recap} questions={snapshot.questions} />
            )}
          </div>
          <KeyBar />
        </footer>
      )}
      {showsHelp && <Help />}
    </>
  );
}

const root = document.getElementById('app')!;

drawWith(() => {
  render(<App />, root);
  if (page.snapshot) document.title = `${page.snapshot.suite} · jevreg`;
});
document.documentElement.lang = say.lang;
document.addEventListener('keydown', onKeyDown);
window.addEventListener('focus', () => whenIdle(refresh));
refresh();
