import type { ComponentChildren, JSX } from 'preact';

export function Fold({ title, children }: { title: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <details class="fold">
      <summary class="note">{title}</summary>
      {children}
    </details>
  );
}

interface LongTextProps {
  preview: ComponentChildren;
  more: ComponentChildren;
  less: ComponentChildren;
  isOpen?: boolean;
  children: ComponentChildren;
}

/** A long text behind its beginning. The text is outside the summary, so selecting it folds nothing. */
export function LongText({ preview, more, less, isOpen, children }: LongTextProps): JSX.Element {
  return (
    <div class="long">
      <div class="preview">{preview}</div>
      <details open={isOpen}>
        <summary>
          <span class="show-all">{more}</span>
          <span class="show-less">{less}</span>
        </summary>
        {children}
      </details>
    </div>
  );
}
