/** `3 cases`, `1 case`. */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${thousands(n)} ${n === 1 ? noun : plural}`;
}

// Not toLocaleString: starting ICU's number formatter takes longer than judging a suite.
export function thousands(n: number): string {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function percent(share: number | null, digits = 1): string {
  return share === null ? '–' : `${(share * 100).toFixed(digits)}%`;
}

export function fixed(value: number | null, digits = 3): string {
  return value === null ? '–' : value.toFixed(digits);
}

/** At most `digits` decimals, and none that are 0. */
export function round(value: number, digits = 2): number {
  return Math.round(value * 10 ** digits) / 10 ** digits + 0;
}

export function signed(value: number, digits = 2): string {
  const rounded = round(value, digits);
  return rounded > 0 ? `+${rounded}` : String(rounded);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** `a, b, c and 4 more`. */
export function some(items: readonly string[], most = 5): string {
  if (items.length <= most) return items.join(', ');
  return `${items.slice(0, most).join(', ')} and ${thousands(items.length - most)} more`;
}

export function quote(text: string): string {
  return JSON.stringify(clip(text, 60));
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./\u3041-\u9fff-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Breaks up what CI would take for a command. Wrapping or joining pieces of plain text can make one anew. */
export function withoutCommands(line: string): string {
  return line.replace(/^(\s*):(?=:)/, '$1: ').replace(/##(?=(vso)?\[)/g, '## ');
}

/** One line that a terminal or a CI log shows and does not obey. */
export function plain(text: string): string {
  return withoutCommands(
    text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd'),
  );
}
