/** Marks the control codes that a browser would hide, or obey by turning the text around. Line breaks stay. */
export function visible(text: string): string {
  return text.replace(/[^\t\n\r -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/g, '\ufffd');
}

/** How JSON writes a control code. An escaped backslash is matched too, so that what follows it is left alone. */
const ESCAPED_CONTROL = /\\(?:u00[01].|[bf\\])/g;

/** Data for the page's script. With no `<`, nothing in it can end an element or open a comment. */
export function pageJson(data: unknown): string {
  // The text is cleaned afterwards, since a replacer makes JSON.stringify several times slower.
  const text = JSON.stringify(data).replace(ESCAPED_CONTROL, (found) => (found === '\\\\' ? found : '\ufffd'));
  return visible(text).replaceAll('<', '\\u003c');
}
