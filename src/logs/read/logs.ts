import { closeSync, readSync } from 'node:fs';
import { looksCountedFromOne } from '../../model/label.ts';
import type { Problem } from '../../model/message.ts';
import { readId } from '../../suite/json-lines.ts';
import { InputError } from '../../suite/problems.ts';
import { isObject, type JsonText } from '../../text/json-text.ts';
import { thousands } from '../../text/numbers.ts';
import { fold, quote } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import { blocksOf } from './blocks.ts';
import { addFindings, type Findings, noFindings } from './findings.ts';
import { Join } from './join.ts';
import { Layout, type Line, unwrapped } from './layout.ts';
import { NO_STATE, type Reading } from './line-reader.ts';
import { errorText } from './logged-values.ts';
import * as R from './row.ts';
import { type Block, MOST_EXAMPLES, type Scanned, type Unreadable } from './scan.ts';
import { Scanners } from './scanners.ts';
import { logName, openSource, STANDARD_INPUT } from './source.ts';
import { Spool } from './spool.ts';

export interface LogFiles {
  /** `-` is standard input. */
  files: readonly string[];
  /** Files of `actual` and `error`, joined on id. */
  outcomeFiles: readonly string[];
  onProgress?(lines: number): void;
}

export interface LogCount {
  file: string;
  /** Not counting blank ones. */
  lines: number;
  unreadable: number;
  examples: Unreadable[];
}

/** One call, with its texts as the log has them. */
export interface LoggedCall {
  id: string | undefined;
  state: JsonText;
  time: unknown;
  model: unknown;
  answerTo(questionId: string): unknown;
  error: string | undefined;
}

/** So many lines with not one that can be read are no log, and reading on only delays the message. */
const HOPELESS = 5000;

/** Shadow logs, read once into rows. Close it when the lines that were drawn have been fetched. */
export class Logs {
  readonly counts: LogCount[] = [];
  readonly findings: Findings;
  readonly #reading: Reading;
  readonly #copies: Spool;
  readonly #rows: Spool;
  readonly #join: Join;
  readonly #blocks: Block[] = [];
  readonly #opened: number[] = [];

  constructor(suiteDir: string, reading: Reading) {
    this.#reading = reading;
    this.findings = noFindings(reading.questions.length);
    this.#copies = new Spool(suiteDir);
    this.#rows = new Spool(suiteDir);
    this.#join = new Join(reading.questions.length, this.#rows);
  }

  async read({ files, outcomeFiles, onProgress }: LogFiles): Promise<void> {
    if ([...files, ...outcomeFiles].filter((file) => file === STANDARD_INPUT).length > 1) {
      throw new InputError({ cause: 'Standard input is named twice.', fix: 'It can be read only once.' });
    }
    const scanners = new Scanners(this.#reading);
    try {
      for (const file of new Set(files)) await this.#readOne(file, false, scanners, onProgress);
      for (const file of new Set(outcomeFiles)) await this.#readOne(file, true, scanners, onProgress);
    } finally {
      await scanners.stop();
    }
  }

  async #readOne(file: string, hasOnlyOutcomes: boolean, scanners: Scanners, onProgress: LogFiles['onProgress']) {
    const log: LogCount = { file: logName(file), lines: 0, unreadable: 0, examples: [] };
    this.counts.push(log);
    const refuse = (example: Unreadable): void => {
      log.lines++;
      if (log.unreadable++ < MOST_EXAMPLES) log.examples.push(example);
    };
    const source = openSource(file, { mappings: this.#reading.mappings, spool: this.#copies, refuse });
    if (!source.isCopy) this.#opened.push(source.fd);
    const underWay: Promise<Scanned>[] = [];
    let linesBefore = 0;
    let keys: string[] = [];
    const takeNext = async (): Promise<void> => {
      const { rows, lines, unreadable, examples, findings } = await underWay.shift()!;
      this.#join.add(rows);
      addFindings(this.findings, findings);
      if (keys.length === 0) keys = findings.keys;
      log.lines += rows.length / (R.QUESTIONS + this.#reading.questions.length) + unreadable;
      log.unreadable += unreadable;
      log.examples.push(...examples.map((example) => ({ ...example, line: example.line + linesBefore })));
      log.examples = log.examples.sort((a, b) => a.line - b.line).slice(0, MOST_EXAMPLES);
      linesBefore += lines;
      if (log.unreadable === log.lines && log.lines > HOPELESS) throw mostlyUnreadable(log, keys);
      onProgress?.(this.counts.reduce((sum, each) => sum + each.lines, 0));
    };
    for await (const [block, bytesAhead] of blocksOf(log.file, source)) {
      const scanned = scanners.scan({ ...block, number: this.#blocks.push(block) - 1, hasOnlyOutcomes }, bytesAhead);
      // It is awaited in its turn, unless an earlier block fails.
      scanned.catch(() => {});
      if (underWay.push(scanned) >= scanners.appetite) await takeNext();
    }
    while (underWay.length > 0) await takeNext();
    // Among other logs, one that was rotated just now may hold nothing but a torn line.
    const isOneOfMany = log.lines === 1 && this.counts.some((each) => each.lines > each.unreadable);
    if (log.unreadable * 2 > log.lines && !isOneOfMany) throw mostlyUnreadable(log, keys);
  }

  /** The positions of the Score questions whose `actual` looks counted from 1, and is therefore not used. */
  countedFromOne(): number[] {
    return this.#reading.questions.flatMap((question, position) => {
      const { actuals, badActuals } = this.findings.questions[position]!;
      return looksCountedFromOne(question, [...actuals, ...badActuals.keys()]) ? [position] : [];
    });
  }

  /** Visits each call, in one row that is used again for the next. Gives the number of ids that match no call. */
  eachCall(visit: (row: R.Row) => void): number {
    const misread = this.countedFromOne();
    if (misread.length === 0) return this.#join.eachCall(visit);
    return this.#join.eachCall((row) => {
      for (const position of misread) row[R.QUESTIONS + position]! &= ~R.ACTUAL_BITS;
      visit(row);
    });
  }

  /** Reads a call's line again. */
  fetch(row: R.Row): LoggedCall {
    const layout = new Layout(this.#reading.mappings);
    const { line, text } = this.#lineAt(row, R.PLACE);
    const { time, model, answers } = layout.values(line);
    const state = layout.text('state', line, text);
    if (state === undefined) throw changedMeanwhile();
    const given = unwrapped(answers);
    const hasError = row[R.FLAGS]! & R.HAS_ERROR;
    return {
      id: readId(layout.text('id', line, text)),
      state,
      time,
      model,
      answerTo: (questionId) => {
        const all = isObject(given) ? Object.entries(given) : [];
        return (all.find(([id]) => id === questionId) ?? all.find(([id]) => fold(id) === fold(questionId)))?.[1];
      },
      error: hasError ? errorText(layout.values(this.#lineAt(row, R.ERROR_PLACE).line).error) : undefined,
    };
  }

  #lineAt(row: R.Row, place: number): { line: Line; text: JsonText } {
    const { fd, start } = this.#blocks[row[place]!]!;
    const bytes = Buffer.alloc(row[place + 2]!);
    readSync(fd, bytes, 0, bytes.length, start + row[place + 1]!);
    const text = bytes.toString().trim();
    try {
      return { line: JSON.parse(text), text };
    } catch {
      throw changedMeanwhile();
    }
  }

  close(): void {
    for (const fd of this.#opened) closeSync(fd);
    this.#copies.close();
    this.#rows.close();
  }
}

function changedMeanwhile(): InputError {
  return new InputError({ cause: 'A log was cut or rewritten while it was read.', fix: 'Run the command again.' });
}

export function mapAdvice(keys: readonly string[], field = 'state'): string {
  const found = keys.length > 0 ? `The first line has ${some(keys.map(quote), 12)}. ` : '';
  return `${found}Say where the ${field} is with --map ${field}=PATH.`;
}

function mostlyUnreadable({ file, lines, unreadable, examples }: LogCount, keys: readonly string[]): InputError {
  const cause = `${thousands(unreadable)} of ${count(lines, 'line')} cannot be read as a shadow log.`;
  const field = examples[0]!.cause === NO_STATE ? 'state' : 'id';
  const fix =
    keys.length > 0 && /has no/.test(examples[0]!.cause)
      ? mapAdvice(keys, field)
      : 'A log is JSONL, or CSV with a header that has a `state` column or one that --map names.';
  return new InputError([{ file, cause, fix }, ...examples.map((example): Problem => ({ file, ...example }))]);
}
