import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { exportCases, InputError, importCases, loadSuite } from '../dist/index.js';
import { jevreg } from './support/cli.ts';
import { read, readLines, write } from './support/folder.ts';
import { killAt } from './support/kill.ts';
import { suite, word, workbook } from './support/sheets.ts';

const SMALL = {
  Cases: [
    ['id', 'text', 'route'],
    ['a', 'Pay me back', 'billing'],
  ],
};
const seeded = (numRuns) => ({ seed: 20_261_102, numRuns });
const piece = fc.constantFrom(
  ...[
    '"',
    ',',
    ';',
    '\t',
    '\n',
    '\r\n',
    "'",
    '=',
    '-',
    ' ',
    '007',
    '1e5',
    '你好',
    '😀',
    '\\',
    '{',
    '}',
    '[',
    ']',
    '<b>&',
  ],
  ...['_x000D_', '\u0001', 'constructor', '__proto__', 'null', 'TRUE', 'id', 'state', 'text', 'route', 'billing', '1'],
);
const text = fc
  .array(fc.oneof(piece, fc.string({ unit: 'binary', maxLength: 3 })), { maxLength: 6 })
  .map((all) => all.join(''));

describe('any input', () => {
  async function givesResultOrMessage(dir, name, content) {
    write(dir, { [name]: content });
    for (const own of ['cases.jsonl', 'inbox.jsonl']) rmSync(join(dir, own), { force: true });
    const error = await importCases(dir, join(dir, name)).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error === undefined) return void (await loadSuite(dir));
    expect(error).toBeInstanceOf(InputError);
    expect(existsSync(join(dir, 'cases.jsonl'))).toBe(false);
  }

  test('gives a valid suite or a message, from text', async () => {
    const dir = suite();
    const header = fc.constantFrom('', 'text,route\n', 'id;state (JSON);route;tags;skip\n');
    const keys = fc.constantFrom('id', 'state', 'text', 'labels', 'route', 'note', 'tags', 'source', '__proto__', '');
    const value = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('billing', { route: 'sales' }));
    const content = fc.oneof(
      fc.tuple(
        fc.constantFrom('in.csv', 'in.json'),
        fc.tuple(header, text, text, text).map((all) => all.join('')),
      ),
      fc.tuple(fc.constantFrom('in.json', 'in.jsonl'), fc.array(fc.dictionary(keys, value), { maxLength: 3 })),
      fc.tuple(fc.constant('in.csv'), fc.uint8Array()),
    );
    await fc.assert(
      fc.asyncProperty(content, ([name, given]) => givesResultOrMessage(dir, name, given)),
      seeded(500),
    );
  });

  test('gives a valid suite or a message, from a damaged workbook', async () => {
    const [dir, bytes] = [suite(), await workbook(SMALL)];
    const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), fc.boolean(), (at, byte, isCut) =>
      givesResultOrMessage(dir, 'in.xlsx', isCut ? bytes.subarray(0, at) : Buffer.from(bytes).fill(byte, at, at + 1)),
    );
    await fc.assert(property, seeded(100));
  });

  test('is read cell for cell, whatever the separator and line ends', async () => {
    const dir = suite();
    const texts = fc.array(
      text.map((rest) => `Say ${rest}`.replaceAll('\r', '')),
      { minLength: 1, maxLength: 5 },
    );
    const dialect = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      newline: fc.constantFrom('\n', '\r\n'),
    });
    const property = fc.asyncProperty(texts, dialect, async (states, options) => {
      const rows = [['id', 'text', 'route'], ...states.map((state, at) => [`t${at}`, state, 'sales'])];
      write(dir, { 'cases.jsonl': '', 'in.csv': Papa.unparse(rows, options) });
      await importCases(dir, join(dir, 'in.csv'), { mask: false });
      expect(readLines(dir, 'cases.jsonl').map(({ state }) => state)).toEqual(states);
    });
    await fc.assert(property, seeded(100));
  });

  test('comes back from an export unchanged', async () => {
    const dir = suite();
    const state = fc.oneof(text, fc.record({ a: text, b: fc.jsonValue({ maxDepth: 2 }) }), fc.dictionary(text, text));
    const item = fc.record({
      id: text.filter((id) => id.trim()),
      state,
      note: text,
      labels: fc.record({ anger: fc.nat(2) }),
    });
    const cases = fc.uniqueArray(item, { minLength: 1, maxLength: 4, selector: ({ id }) => id.trim() });
    const property = fc.asyncProperty(cases, fc.constantFrom('csv', 'tsv', 'xlsx', 'json'), async (given, format) => {
      write(dir, { 'cases.jsonl': given });
      const { file } = await exportCases(dir, join(dir, `out.${format}`), { force: true });
      expect(await importCases(dir, file)).toMatchObject({ unchanged: given.length, otherState: [], otherNote: [] });
    });
    await fc.assert(property, seeded(200));
  });
});

describe('a workbook past the limit', () => {
  /** One part that unpacks to 4 GiB, and says that it has `stated` bytes. */
  function oversized(stated) {
    const block = deflateRawSync(Buffer.alloc(1 << 20, ' '), { finishFlush: constants.Z_FULL_FLUSH });
    const deflated = Buffer.concat([...Array(4096).fill(block), deflateRawSync('')]);
    const zip = Buffer.from(zipSync({ 'xl/workbook.xml': [deflated, { level: 0 }] }));
    for (const header of [0, zip.lastIndexOf('PK\x01\x02') + 2]) {
      zip.writeUInt16LE(8, header + 8);
      zip.writeUInt32LE(stated, header + 22);
    }
    return zip;
  }

  test.each([4_000_000_000, 1000])('is refused when it states %d bytes', async (stated) => {
    const dir = suite({ 'in.xlsx': oversized(stated) });
    const { code, stderr } = await jevreg(dir, ['import', 'in.xlsx'], {
      env: { NODE_OPTIONS: '--max-old-space-size=100' },
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining('over the limit of 200 MiB once unpacked')]);
  });

  test('is refused when one stray cell would make billions', async () => {
    const parts = unzipSync(await workbook(SMALL));
    const name = 'xl/worksheets/sheet1.xml';
    const stray = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row></sheetData>';
    parts[name] = strToU8(strFromU8(parts[name]).replace('</sheetData>', stray));
    const dir = suite({ 'in.xlsx': zipSync(parts) });
    await expect(importCases(dir, join(dir, 'in.xlsx'))).rejects.toThrow('a cell very far from the others');
  });
});

describe('interference', () => {
  const items = (prefix, labels) =>
    Array.from({ length: 500 }, (_, at) => ({ id: prefix + at, state: `${prefix} ${word(at)} `.repeat(50), labels }));
  const labelled = { route: 'sales', is_urgent: 1, anger: 0 };
  const files = {
    'cases.jsonl': items('old', { route: 'other' }),
    'inbox.jsonl': items('waiting', {}),
    'in.jsonl': ['old', 'waiting', 'new'].flatMap((prefix) => items(prefix, labelled)),
  };

  test('a kill at any write leaves both files whole, and a second import finishes the job', async () => {
    const finished = suite(files);
    const before = read(finished, 'cases.jsonl');
    await importCases(finished, join(finished, 'in.jsonl'));
    const after = read(finished, 'cases.jsonl');
    const moments = [/before inbox/, /after inbox/, /before cases/, /after cases/];
    for (const moment of moments) {
      const dir = suite(files);
      await killAt(moment, dir, ['import', 'in.jsonl']);
      expect([before, after].includes(read(dir, 'cases.jsonl'))).toBe(true);
      const ids = [...readLines(dir, 'cases.jsonl'), ...readLines(dir, 'inbox.jsonl')].map(({ id }) => id);
      expect(new Set(ids.filter((id) => id.startsWith('waiting'))).size).toBe(500);
      // Saves waiting for the dead command's lock to lapse.
      rmSync(join(dir, '.jevreg'), { recursive: true });
      await importCases(dir, join(dir, 'in.jsonl'));
      expect(read(dir, 'cases.jsonl') === after).toBe(true);
      expect(readFileSync(join(dir, 'inbox.jsonl'))).toHaveLength(0);
    }
  });

  test('two imports at once both land', async () => {
    const dir = suite({ 'a.jsonl': items('a', labelled), 'b.jsonl': items('b', labelled) });
    await Promise.all(['a.jsonl', 'b.jsonl'].map((name) => jevreg(dir, ['import', name])));
    expect(readLines(dir, 'cases.jsonl')).toHaveLength(1000);
  });
});

test('a cell with a spreadsheet error is reported by row, in the columns that are imported', async () => {
  const rows = [
    ['id', 'text', 'route', 'lookup'],
    ['a', 'Pay me back', 'sales', 'x'],
    ['b', 'x', 'other', 'x'],
    ['c', 'A quote', 'sales', 'x'],
  ];
  const parts = unzipSync(await workbook({ Cases: rows }));
  const failing = (cells) => {
    const xml = strFromU8(parts['xl/worksheets/sheet1.xml']).replace(
      new RegExp(`<c r="(${cells})".*?</c>`, 'g'),
      '<c r="$1" t="e"><f>VLOOKUP(A2,F:G,2,0)</f><v>#N/A</v></c>',
    );
    return Buffer.from(zipSync({ ...parts, 'xl/worksheets/sheet1.xml': strToU8(xml) }));
  };
  const dir = suite({ 'bad.xlsx': failing('C2|B3'), 'harmless.xlsx': failing('D4') });
  await expect(importCases(dir, join(dir, 'bad.xlsx'))).rejects.toThrow(
    /Row 2: The cell in "route" holds the spreadsheet error "#N\/A"[\s\S]*Row 3: The cell in "text"/,
  );
  expect(await importCases(dir, join(dir, 'harmless.xlsx'))).toMatchObject({ added: ['a', 'b', 'c'] });
});
