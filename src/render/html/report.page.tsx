import { render } from 'preact';
import { CaseBrowser, PagedCases } from './case-browser.tsx';
import type { CaseData } from './case-data.ts';
import { type Filter, matchesOf, titleOf } from './filter.ts';
import { moveInMatrix } from './matrix-keys.ts';

const data: CaseData = JSON.parse(document.querySelector('#case-data')!.textContent!);
const browser = document.querySelector('#case-browser')!;
const drawer = document.querySelector('dialog')!;

/** A cell says where it is, and its matrix says the rest. */
function filterAt(target: EventTarget | null): Filter | undefined {
  const button = (target as Element).closest('button');
  const owner = button?.closest<HTMLElement>('[data-list]');
  if (!button || !owner) return undefined;
  const filter: Filter = JSON.parse(owner.dataset.list!);
  if (owner === button) return filter;
  const [label, decision] = button.value.split(',').map(Number);
  return { ...filter, label, decision };
}

function list(filter: Filter): void {
  render(null, drawer);
  render(
    <div class="drawer">
      <header>
        <h2 id="drawer-title">{titleOf(data, filter)}</h2>
        <button type="button" class="button" onClick={() => drawer.close()}>
          Close
        </button>
      </header>
      <PagedCases data={data} matches={matchesOf(data, filter)} />
    </div>,
    drawer,
  );
  drawer.showModal();
}

document.addEventListener('click', ({ target }) => {
  const filter = filterAt(target);
  if (filter) list(filter);
  // Only the backdrop is the dialog itself.
  if (target === drawer) drawer.close();
  const link = (target as Element).closest<HTMLAnchorElement>('a[href^="#question-"]');
  if (link) document.querySelector<HTMLDetailsElement>(link.hash)!.open = true;
});

// Named on demand: in the file, the names would be most of a large matrix.
document.addEventListener('pointerover', ({ target }) => {
  const cell = (target as Element).closest<HTMLElement>('.matrix button');
  if (cell) cell.title ||= titleOf(data, filterAt(cell)!);
});

document.addEventListener('keydown', moveInMatrix);

browser.replaceChildren();
render(<CaseBrowser data={data} />, browser);
