import type { JSX } from 'preact';
import { elements, type JsonText, members } from '../../text/json-text.ts';

const SHORT = 40;

const isShort = (text: JsonText): boolean => text.length <= SHORT && !/^[[{].{2}|\\n/.test(text);

/** A state or a description, laid out for reading, with its key order and digits as they were written. */
export function Value({ text }: { text: JsonText }): JSX.Element {
  if (text[0] === '"' && text !== '""') {
    return (
      <span class="text" dir="auto">
        {JSON.parse(text)}
      </span>
    );
  }
  const [fields, items] = [text[0] === '{' ? members(text) : [], text[0] === '[' ? elements(text) : []];
  if (fields.length > 0) {
    return (
      <span class="fields">
        {fields.map(([name, value]) => (
          <span key={name} class={isShort(value) ? 'field short' : 'field'}>
            <bdi class="name">{name}</bdi>
            <Value text={value} />
          </span>
        ))}
      </span>
    );
  }
  if (items.length === 0) return <span class="literal">{text}</span>;
  return (
    <span class={items.every(isShort) ? 'items short' : 'items'}>
      {items.map((item, at) => (
        <span key={at} class="card">
          <Value text={item} />
        </span>
      ))}
    </span>
  );
}
