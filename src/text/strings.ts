export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function quote(text: string): string {
  return JSON.stringify(clip(text, 60));
}

/** What is left of a name once letter case, width and outer spaces are set aside. */
export function fold(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase();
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
