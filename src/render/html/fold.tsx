import type { ComponentChildren, JSX } from 'preact';

export function Fold({ title, children }: { title: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <details class="fold">
      <summary class="note">{title}</summary>
      {children}
    </details>
  );
}
