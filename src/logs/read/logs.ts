import { closeSync } from 'node:fs';
import { countedFromOne } from '../../model/label.ts';
import { type Message, message } from '../../model/message.ts';
import type { Question } from '../../model/question.ts';
import { readId } from '../../suite/json-lines.ts';
import { InputError } from '../../suite/problems.ts';
import { isObject } from '../../text/json-text.ts';
import { shortlist, sumOf } from '../../text/lists.ts';
import { fold, quote } from '../../text/strings.ts';
import { blocksOf, type LogBlock } from './blocks.ts';
import type { CallSummary, LinePlace, LoggedCall } from './call.ts';
import { findColumns } from './csv-format.ts';
import { addFindings, findingsOn, type LogFindings, noFindings } from './findings.ts';
import { formatOf, type ParsedLine } from './formats.ts';
import { hashId, idKey } from './hashes.ts';
import { Join } from './join.ts';
import { LogLayout, unwrapped } from './layout.ts';
import type { LogSchema } from './line-reader.ts';
import { errorText } from './logged-values.ts';
import { SummaryPacking } from './packing.ts';
import { MOST_EXAMPLES, type ScannedBlock, type UnreadableLine } from './scan.ts';
import { MOST_UNDER_WAY, Scanners } from './scanners.ts';
import { logName, openSource, STANDARD_INPUT } from './source.ts';
import { readAt, Spool } from './spool.ts';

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
  examples: UnreadableLine[];
}

/** So many lines with not one that can be read are no log, and reading on only delays the message. */
const HOPELESS = 5000;
const MOST_WITH_ONE_ID = 1000;

/**
 * Shadow logs in any layout. `read` them once, visit `eachCall` as often as needed, `fetch` the texts of the few calls
 * that are wanted, and `close`. Memory does not grow with the logs.
 */
export class Logs {
  readonly counts: LogCount[] = [];
  readonly findings: LogFindings = noFindings();
  readonly #layout: LogLayout;
  readonly #copies: Spool;
  readonly #join: Join;
  readonly #blocks: LogBlock[] = [];
  readonly #opened: number[] = [];

  constructor(
    suiteDir: string,
    readonly schema: LogSchema,
  ) {
    this.#layout = new LogLayout(schema.mappings);
    this.#copies = new Spool(suiteDir);
    this.#join = new Join(new SummaryPacking(schema.questions), new Spool(suiteDir));
  }

  async read({ files, outcomeFiles, onProgress }: LogFiles): Promise<void> {
    if ([...files, ...outcomeFiles].filter((file) => file === STANDARD_INPUT).length > 1)
      throw new InputError({ cause: message('logs.inputTwice'), fix: message('logs.inputOnlyOnce') });
    const scanners = new Scanners(this.schema);
    const onBlock = (): void => onProgress?.(sumOf(this.counts, ({ lines }) => lines));
    try {
      for (const file of new Set(files)) await this.#readOne(file, false, scanners, onBlock);
      for (const file of new Set(outcomeFiles)) await this.#readOne(file, true, scanners, onBlock);
    } finally {
      await scanners.stop();
    }
  }

  async #readOne(file: string, hasOnlyOutcomes: boolean, scanners: Scanners, onBlock: () => void): Promise<void> {
    const log: LogCount = { file: logName(file), lines: 0, unreadable: 0, examples: [] };
    this.counts.push(log);
    const source = await openSource(file, this.#copies);
    if (!source.isCopy) this.#opened.push(source.fd);
    const csv = findColumns(source.head.toString(), log.file, this.schema.mappings);
    const underWay: Promise<ScannedBlock>[] = [];
    let linesBefore = 0;
    let keys: string[] = [];
    const take = ({ rows, lines, readable, unreadable, examples, refusal, findings }: ScannedBlock): void => {
      if (refusal)
        throw new InputError({ ...refusal, file: log.file, line: refusal.line && refusal.line + linesBefore });
      this.#join.add(rows);
      addFindings(this.findings, findings);
      if (keys.length === 0) keys = findings.keys;
      log.lines += readable + unreadable;
      log.unreadable += unreadable;
      const located = examples.map((example) => ({ ...example, line: example.line + linesBefore }));
      log.examples = [...log.examples, ...located].slice(0, MOST_EXAMPLES);
      linesBefore += lines;
      if (log.unreadable === log.lines && log.lines > HOPELESS) throw mostlyUnreadable(log, keys);
      onBlock();
    };
    for await (const { block, rowEnds, bytesAhead } of blocksOf(log.file, source, csv)) {
      const number = this.#blocks.push(block) - 1;
      const scanned = scanners.scan({ ...block, rowEnds, number, hasOnlyOutcomes }, bytesAhead);
      // It is awaited in its turn, unless an earlier block fails.
      scanned.catch(() => {});
      const oldest = underWay.push(scanned) >= MOST_UNDER_WAY && underWay.shift();
      if (oldest) take(await oldest);
    }
    for (const scanned of underWay) take(await scanned);
    // Among other logs, one that was rotated just now may hold nothing but a torn line.
    const isOneOfMany = log.lines === 1 && this.counts.some((each) => each.lines > each.unreadable);
    if (log.unreadable * 2 > log.lines && !isOneOfMany) throw mostlyUnreadable(log, keys);
  }

  /** The questions whose `actual` looks counted from 1, and is therefore not used. */
  countedFromOne(): Question[] {
    return this.schema.questions.filter((question) => {
      const { actuals, badActuals } = findingsOn(this.findings, question);
      return countedFromOne(question, [...actuals, ...badActuals.keys()]);
    });
  }

  /**
   * Visits each call and failed attempt, joined with its later `actual` and `error`, in no useful order. Gives the
   * number of ids that match no call.
   */
  eachCall(visit: (call: CallSummary) => void): number {
    const misread = new Set(this.countedFromOne().map(({ id }) => id));
    if (misread.size === 0) return this.#join.eachCall(visit);
    return this.#join.eachCall((call) => {
      call.questions = call.questions.map((each) =>
        misread.has(each.question) ? { ...each, actual: undefined } : each,
      );
      visit(call);
    });
  }

  /** In the order of the logs. There are several if the call was tried again. */
  callsWithId(id: string): CallSummary[] {
    const key = idKey(hashId(id));
    const calls: CallSummary[] = [];
    this.eachCall((call) => {
      if (idKey(call) === key && calls.length < MOST_WITH_ONE_ID) calls.push(call);
    });
    return calls;
  }

  /** Reads a call's line again. */
  fetch({ place, errorPlace, questions }: CallSummary): LoggedCall {
    const layout = this.#layout;
    const line = this.#lineAt(place);
    const text = line.text();
    const { time, model, answers } = layout.values(line.value);
    const state = layout.text('state', line.value, text);
    if (state === undefined) throw changedMeanwhile();
    const given = unwrapped(answers);
    const all = isObject(given) ? Object.entries(given) : [];
    return {
      id: readId(layout.text('id', line.value, text)),
      state,
      time,
      model,
      answerTo: (wanted) => (all.find(([id]) => id === wanted) ?? all.find(([id]) => fold(id) === fold(wanted)))?.[1],
      actual: new Map(questions.flatMap(({ question, actual }) => (actual === undefined ? [] : [[question, actual]]))),
      error: errorPlace && errorText(layout.values(this.#lineAt(errorPlace).value).error),
    };
  }

  #lineAt({ block: number, offset, length }: LinePlace): ParsedLine {
    const block = this.#blocks[number];
    const line = block && formatOf(block.csv).parse(readAt(block.fd, block.start + offset, length).toString(), false);
    if (!line || 'cause' in line) throw changedMeanwhile();
    return line;
  }

  close(): void {
    for (const fd of this.#opened) closeSync(fd);
    this.#copies.close();
    this.#join.spool.close();
  }
}

function changedMeanwhile(): InputError {
  return new InputError({ cause: message('logs.changedMeanwhile'), fix: message('logs.runAgain') });
}

export function mapAdvice(keys: readonly string[], field = 'state'): Message {
  return message('logs.mapField', { field, keys: shortlist(keys.map(quote), 12) });
}

const MISSING_FIELD: Record<string, string> = { 'logs.noState': 'state', 'logs.noId': 'id' };

function mostlyUnreadable({ file, lines, unreadable, examples }: LogCount, keys: readonly string[]): InputError {
  const field = examples[0] && MISSING_FIELD[examples[0].cause.code];
  const fix = field && keys.length > 0 ? mapAdvice(keys, field) : message('logs.whatALogIs');
  const cause = message('logs.mostlyUnreadable', { unreadable, lines });
  return new InputError([{ file, cause, fix }, ...examples.map((example) => ({ file, ...example }))]);
}
