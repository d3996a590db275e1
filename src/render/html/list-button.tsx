import type { ComponentChildren, JSX } from 'preact';
import type { Filter } from './filter.ts';

/** Opens the list of some cases. With scripts off it reads as plain text. */
export function ListButton({ filter, children }: { filter: Filter; children: ComponentChildren }): JSX.Element {
  return (
    <button type="button" class="link" data-list={JSON.stringify(filter)}>
      {children}
    </button>
  );
}
