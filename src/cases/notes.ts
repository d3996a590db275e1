/** The note with `more` on a line below it, unless one of the two holds the other's lines already. */
export function joinNotes(note: string | undefined, more: string | undefined): string | undefined {
  if (!note || !more) return more || note;
  if (`\n${note}\n`.includes(`\n${more}\n`)) return note;
  return `\n${more}\n`.includes(`\n${note}\n`) ? more : `${note}\n${more}`;
}
