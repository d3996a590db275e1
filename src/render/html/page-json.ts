/** Marks the control codes that a browser would hide, or obey by turning the text around. Line breaks stay. */
export function visible(text: string): string {
  return text.replace(/[^\t\n\r -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/g, '\ufffd');
}

/** Data for the page's script. With no `<`, nothing in it can end an element or open a comment. */
export function pageJson(data: unknown): string {
  const text = JSON.stringify(data, (_, value) => (typeof value === 'string' ? visible(value) : value));
  return text.replaceAll('<', '\\u003c');
}
