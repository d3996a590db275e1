import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { fileError } from '../../suite/files.ts';
import { InputError } from '../../suite/problems.ts';
import type { Mapping } from './layout.ts';
import type { Unreadable } from './scan.ts';
import type { Spool } from './spool.ts';

export const STANDARD_INPUT = '-';

export const logName = (file: string): string => (file === STANDARD_INPUT ? 'standard input' : file);

/** A log as UTF-8 JSONL in an open file: the log itself if it is that already, or else a copy in the spool. */
export interface Source {
  fd: number;
  start: number;
  /** Where it ends so far; a copy grows as the log is read. */
  ends: AsyncIterable<number> | Iterable<number>;
  isCopy: boolean;
}

export interface Opening {
  mappings: readonly Mapping[];
  spool: Spool;
  refuse(unreadable: Unreadable): void;
}

type Chunks = AsyncIterable<Buffer>;

const HEAD = 64 * 1024;
const CHUNK = 256 * 1024;

const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;
const hasOnlyReturns = (head: Buffer): boolean => !head.includes(10) && head.subarray(0, -2).includes(13);
const isPlain = (head: Buffer): boolean => /^\s*(\{|$)/.test(head.toString()) && !hasOnlyReturns(head);

const OTHER_FORMATS: [start: string, name: string, fix: string][] = [
  ['50415231', 'Parquet', 'Export it to standard input with DuckDB, as docs/shadow-logs.md shows.'],
  ['504b0304', 'a ZIP archive or a spreadsheet', 'Unpack it or save it as CSV. `jevreg import` reads labelled sheets.'],
  ['28b52ffd', 'compressed with zstd', 'Pipe it in: zstd -dc FILE | jevreg sample -'],
];

async function peek(chunks: Chunks): Promise<[head: Buffer, all: Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  async function* all(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head.subarray(0, HEAD), all()];
}

function unzipped(chunks: Chunks): Chunks {
  // A file that is still being written ends in a torn line, like any other log.
  const gunzip = createGunzip({ chunkSize: CHUNK, finishFlush: constants.Z_SYNC_FLUSH });
  return pipeline(Readable.from(chunks, { objectMode: false }), gunzip, () => {});
}

async function* decoded(chunks: Chunks, head: Buffer): AsyncGenerator<string> {
  const decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8', { fatal: true });
  const isOldMac = hasOnlyReturns(head);
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    yield isOldMac ? text.replaceAll('\r', '\n') : text;
  }
}

async function* asJsonLines(file: string, raw: Chunks, opening: Opening): AsyncGenerator<Buffer | string> {
  let [head, chunks] = await peek(raw);
  if (isGzip(head)) [head, chunks] = await peek(unzipped(chunks));
  if (isPlain(head)) return yield* chunks;
  const [, name, fix] = OTHER_FORMATS.find(([start]) => head.toString('hex', 0, 4) === start) ?? [];
  if (name) throw new InputError({ file, cause: `This is ${name}, not JSONL or CSV.`, fix });
  const encoding = getBOMEncoding(head);
  const start = new TextDecoder(encoding ?? 'utf-8').decode(head).replace(/\r\n?/g, '\n');
  const { findHeader, tableLines } = await import('./table.ts');
  // A log that was cut from a longer one starts in mid-line.
  const header = /^(.*\n)?\s*\{"/.test(start) ? undefined : findHeader(start, opening.mappings);
  if (header) yield* tableLines(decoded(chunks, head), { ...opening, file, header });
  else yield* encoding || hasOnlyReturns(head) ? decoded(chunks, head) : chunks;
}

function explained(error: unknown, file: string): unknown {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  if (code.startsWith('Z_')) return new InputError({ file, cause: 'The gzip data is damaged.', fix: 'Copy it again.' });
  if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') return syscall ? fileError(error, file) : error;
  const fix = 'Save it as UTF-8, or pipe it in: iconv -f gb18030 -t utf-8 FILE | jevreg sample -';
  return new InputError({ file, cause: 'The file is not valid UTF-8 text.', fix });
}

function copied(file: string, raw: Chunks, opening: Opening): Source {
  const { spool } = opening;
  async function* ends(): AsyncGenerator<number> {
    try {
      for await (const piece of asJsonLines(file, raw, opening)) {
        spool.append(typeof piece === 'string' ? Buffer.from(piece) : piece);
        yield spool.size;
      }
    } catch (error) {
      throw explained(error, file);
    }
  }
  return { fd: spool.fd, start: spool.size, ends: ends(), isCopy: true };
}

export function openSource(file: string, opening: Opening): Source {
  if (file === STANDARD_INPUT) return copied(logName(file), process.stdin, opening);
  let fd: number | undefined;
  try {
    fd = openSync(file, 'r');
    const stats = fstatSync(fd);
    const head = Buffer.alloc(HEAD);
    if (stats.isFile() && isPlain(head.subarray(0, readSync(fd, head, 0, HEAD, 0)))) {
      return { fd, start: 0, ends: [stats.size], isCopy: false };
    }
    return copied(file, createReadStream(file, { fd, highWaterMark: CHUNK }), opening);
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw explained(error, file);
  }
}
