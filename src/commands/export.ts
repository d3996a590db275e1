import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { CaseFile, type StoredCase } from '../cases/case-file.ts';
import { DISCARDED_FILE } from '../cases/discarded.ts';
import { type LanguageOption, sharedWords, type Words } from '../messages/say.ts';
import { message } from '../model/message.ts';
import { cutToCell } from '../sheets/guards.ts';
import { STAMP } from '../sheets/names.ts';
import { stampOf } from '../sheets/stamp.ts';
import { tableOf } from '../sheets/table.ts';
import { BASELINES_DIR } from '../suite/baselines.ts';
import { withFields } from '../suite/case-lines.ts';
import { ENDINGS } from '../suite/document.ts';
import { CASES_FILE, INBOX_FILE, writeWhole } from '../suite/files.ts';
import { LIMITS } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { type Definition, openDefinition } from '../suite/suite.ts';

const FORMATS = ['xlsx', 'csv', 'tsv', 'json', 'jsonl'] as const;
type ExportFormat = (typeof FORMATS)[number];

/** `lang` is the language of a workbook's own words. */
export interface ExportOptions extends LanguageOption {
  /** Export the cases that wait for labels, not the set. */
  inbox?: boolean;
  /** Replace a file that holds something the suite does not. */
  force?: boolean;
}

export interface Exported {
  file: string;
  format: ExportFormat;
  from: typeof CASES_FILE | typeof INBOX_FILE;
  cases: number;
  /** Ids of cases with a cell that was too long for a spreadsheet. */
  cut: string[];
}

function isSame(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return first && second ? first.ino === second.ino && first.dev === second.dev : a === b;
}

/** Whether the suite reads this file, or would if it were there. */
function isSuiteFile({ dir, questionsFile }: Definition, file: string): boolean {
  const names = [
    CASES_FILE,
    INBOX_FILE,
    DISCARDED_FILE,
    ...ENDINGS.flatMap((ending) => [`questions${ending}`, `jevreg${ending}`]),
  ];
  return (
    isSame(dirname(file), join(dir, BASELINES_DIR)) ||
    (isSame(dirname(file), dir) && names.includes(basename(file).toLowerCase())) ||
    [questionsFile, ...names.map((name) => join(dir, name))].some((own) => isSame(file, own))
  );
}

/** The parts of an import's result that tell of something which only the file holds. */
const ONLY_IN_FILE = [
  'added',
  'addedToInbox',
  'updated',
  'moved',
  'removed',
  'otherState',
  'otherNote',
  'unusedColumns',
  'otherWorksheets',
] as const;

/** The last export may have been labelled since, and never imported. */
async function holdsNothingNew(definition: Definition, file: string): Promise<boolean> {
  if (!existsSync(file) || statSync(file).size === 0) return true;
  try {
    const found = await (await import('./import.ts')).importCases(definition, file, { dryRun: true });
    return ONLY_IN_FILE.every((list) => found[list].length === 0);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Jev's answer would anchor the person who labels, and so would knowing that it was disputed. */
function withoutHints(item: StoredCase): StoredCase {
  return { ...item, source: undefined, text: withFields(item.text, { logged: undefined, source: undefined }) };
}

async function contentOf(
  format: ExportFormat,
  cases: readonly StoredCase[],
  { questions }: Definition,
  words: Words,
): Promise<{ content: string | Uint8Array; cut: string[] }> {
  if (format === 'json' || format === 'jsonl') {
    const lines = cases.map((item) => withFields(item.text, { [STAMP]: JSON.stringify(stampOf(item, questions)) }));
    return { content: format === 'json' ? `[\n${lines.join(',\n')}\n]\n` : `${lines.join('\n')}\n`, cut: [] };
  }
  const table = tableOf(cases, questions);
  const bytes = table.rows.reduce(
    (sum, row) => sum + Buffer.byteLength(row.map((cell) => cutToCell(`${cell}`)).join()),
    0,
  );
  if (bytes > LIMITS.sheetBytes) {
    const cause = message('export.tooLarge', { bytes: LIMITS.sheetBytes });
    throw new InputError({ cause, fix: message('export.useJsonl') });
  }
  const isCut = (cell: string | number): boolean => typeof cell === 'string' && cutToCell(cell) !== cell;
  const cut = cases.filter((_, at) => table.rows[at]?.some(isCut)).map(({ id }) => id);
  if (format === 'xlsx')
    return { content: await (await import('../sheets/xlsx-write.ts')).xlsxBytes(table, words), cut };
  return { content: (await import('../sheets/csv.ts')).csvText(table, format === 'csv' ? ',' : '\t'), cut };
}

/** Writes the set, or the inbox, in the format that the file's name ends in. */
export async function exportCases(
  suite: Definition | string,
  path: string,
  options: ExportOptions = {},
): Promise<Exported> {
  const file = resolve(path);
  const format = FORMATS.find((name) => extname(file).toLowerCase() === `.${name}`);
  if (!format) {
    const fix = message('export.useEnding', { endings: FORMATS.map((name) => `.${name}`) });
    throw new InputError({ file, cause: message('export.unknownFormat'), fix });
  }
  const definition = await openDefinition(suite);
  if (isSuiteFile(definition, file)) {
    throw new InputError({ file, cause: message('export.suiteFile'), fix: message('export.chooseName') });
  }
  const from = options.inbox ? INBOX_FILE : CASES_FILE;
  const source = new CaseFile(join(definition.dir, from), definition);
  const cases = Array.from(source.read().values(), (item) => (options.inbox ? withoutHints(item) : item));
  if (cases.length === 0) {
    const fix = message(options.inbox ? 'export.fillInbox' : 'export.addInbox');
    throw new InputError({ file: source.file, cause: message('export.noCases'), fix });
  }
  if (!options.force && !(await holdsNothingNew(definition, file))) {
    throw new InputError({ file, cause: message('export.wouldOverwrite'), fix: message('export.importFirst') });
  }
  const { content, cut } = await contentOf(format, cases, definition, sharedWords(options, definition.settings));
  writeWhole(file, content);
  return { file, format, from, cases: cases.length, cut };
}
