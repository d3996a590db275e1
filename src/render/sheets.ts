import type { Exported } from '../commands/export.ts';
import type { Imported } from '../commands/import.ts';
import { STAMP } from '../sheets/names.ts';
import { CASES_FILE, INBOX_FILE } from '../suite/files.ts';
import { shownPath } from '../suite/problems.ts';
import { thousands } from '../text/numbers.ts';
import { clip, plain } from '../text/strings.ts';
import { count, some } from '../text/words.ts';
import { fit, type Screen, table, wrap } from './layout.ts';
import { maskingLine } from './masking.ts';
import { nextCommand } from './next-command.ts';

const MOST_CHANGES = 20;

const listed = (names: readonly string[], most = 5): string =>
  some(
    names.map((name) => clip(name, 40)),
    most,
  );

function tallies({ added, moved, updated, addedToInbox, unchanged, repeats }: Imported): string[] {
  const rows: [number, string][] = [
    [added.length, `added to ${CASES_FILE}`],
    [moved.length, `moved from ${INBOX_FILE} to ${CASES_FILE}`],
    [updated.length, 'updated'],
    [addedToInbox.length, `with no label, added to ${INBOX_FILE}`],
    [unchanged, 'unchanged'],
    [repeats, 'repeated, and merged with the first of each'],
  ];
  return table(
    rows.filter(([n]) => n > 0).map(([n, what]) => [thousands(n), what]),
    'rl',
  );
}

function labelChanges({ changes }: Imported): string[] {
  const rows = changes
    .slice(0, MOST_CHANGES)
    .map(({ id, question, from, to }) => [
      fit(id, 24),
      fit(question, 24),
      `${fit(from ?? '(none)', 24)} → ${fit(to ?? '(none)', 24)}`,
    ]);
  const rest = changes.length - rows.length;
  return [...table(rows, 'l'), ...(rest > 0 ? [`  … and ${thousands(rest)} more; --json lists them all.`] : [])];
}

function notices(imported: Imported): string[] {
  const { unusedColumns, withoutColumn, otherWorksheets, kept, newer, removed, otherState, otherNote, unfinished } =
    imported;
  const idsOf = (labels: Imported['kept']): string[] => [...new Set(labels.map(({ id }) => id))];
  const overrule = `--ignore ${STAMP}`;
  const sentences: [about: string[], sentence: (list: string) => string][] = [
    [unusedColumns, () => `Columns not imported: ${listed(unusedColumns, 50)}. To take one, add --map TARGET=COLUMN.`],
    [withoutColumn, (list) => `Questions with no column: ${list}.`],
    [otherWorksheets, (list) => `Worksheets not read: ${list}. To read one, add --worksheet NAME.`],
    [
      idsOf(kept),
      (list) => `Kept ${count(kept.length, 'label')} whose cell is empty: ${list}. --clear-empty removes such labels.`,
    ],
    [
      idsOf(newer),
      (list) =>
        `Kept ${count(newer.length, 'label')} that changed in the suite after the export: ${list}. ${overrule} takes the file's.`,
    ],
    [removed, (list) => `Exported, but not in the suite now, so left out: ${list}. ${overrule} adds them.`],
    [otherState, (list) => `The state differs in the file, and stays as it is in the suite: ${list}.`],
    [otherNote, (list) => `The note differs in the file, and stays as it is in the suite: ${list}.`],
    [unfinished, (list) => `Still in the inbox, with labels missing: ${list}. --partial moves them as they are.`],
  ];
  return sentences.filter(([about]) => about.length > 0).map(([about, sentence]) => sentence(listed(about)));
}

export function renderImported(imported: Imported, folder: string, screen: Screen): string[] {
  const { bold, cyan, dim, yellow } = screen.colors;
  const { dryRun, columns, changes, cases } = imported;
  const file = plain(shownPath(imported.file));
  const mapping = columns.map(({ target, column }) => (target === column ? target : `${column} → ${target}`));
  const size = `The set ${dryRun ? 'would have' : 'has'} ${count(cases, 'case')}.`;
  const lines = [
    bold(dryRun ? `Dry run of ${file}: nothing was written. ${size}` : `Imported ${file}. ${size}`),
    ...wrap(plain(`Columns: ${mapping.join(', ')}`), screen, '  ').map(dim),
    '',
    ...tallies(imported),
  ];
  if (changes.length > 0) lines.push('', bold(`${count(changes.length, 'label')} changed`), ...labelChanges(imported));
  if (Object.keys(imported.masked).length > 0) lines.push('', ...wrap(maskingLine(imported.masked), screen));
  const warnings = notices(imported).flatMap((notice) => wrap(plain(notice), screen, '  ', '').map(yellow));
  if (warnings.length > 0) lines.push('', ...warnings);
  const waits = imported.addedToInbox.length + imported.unfinished.length > 0;
  const hasChanged = imported.added.length + imported.moved.length + imported.updated.length > 0;
  if (!dryRun && (waits || hasChanged))
    lines.push('', `Next: ${cyan(plain(nextCommand(folder, waits ? 'label' : 'lint')))}`);
  return lines;
}

export function renderExported({ file, from, cases, cut }: Exported, folder: string, screen: Screen): string[] {
  const { bold, cyan, yellow } = screen.colors;
  const path = shownPath(file);
  const lines = [bold(`Wrote ${count(cases, 'case')} from ${from} to ${plain(path)}.`)];
  if (cut.length > 0) {
    const notice = `Cut short to fit a spreadsheet's cell: ${listed(cut)}. Their labels import as usual.`;
    lines.push(...wrap(plain(notice), screen, '  ', '').map(yellow));
  }
  return [...lines, `Edit the labels there, then: ${cyan(plain(nextCommand(folder, 'import', path)))}`];
}
