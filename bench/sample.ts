// `sample`, `canary` and `replay` on a million lines of each layout, beside a bare readline and JSON.parse loop.
// npx tsx bench/sample.ts [--lines N] [--rounds N] [--sample-only] [PART OF A LAYOUT'S NAME...]
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { type Random, seededRandom } from '../src/metrics/random.ts';
import { sumOf } from '../src/text/lists.ts';
import { round } from '../src/text/numbers.ts';
import { CLI, type Measured, race, timeNode } from './support/process.ts';
import { withSuite } from './support/scratch.ts';

const { values, positionals } = parseArgs({
  options: {
    lines: { type: 'string', default: '1000000' },
    rounds: { type: 'string', default: '5' },
    'sample-only': { type: 'boolean' },
  },
  allowPositionals: true,
});
const LINES = Number(values.lines);
const ROUNDS = Number(values.rounds);
const ROUTES = ['billing', 'technical', 'sales', 'account', 'other'];
const LEVELS = ['calm', 'annoyed', 'furious'];

/** The questions that the generated log answers. */
const LOG_QUESTIONS = {
  is_urgent: { type: 'noul', instructions: 'Does this need an answer within the hour?' },
  route: { type: 'choice', criteria: Object.fromEntries(ROUTES.map((route) => [route, null])) },
  anger: { type: 'score', instructions: 'How angry is the writer?', criteria: LEVELS },
};

const ENGLISH =
  'my invoice refund was charged twice cannot log in please help the app crashes plan upgrade today'.split(' ');
const CHINESE = '发票 退款 重复 扣费 无法 登录 请 帮忙 应用 闪退 套餐 升级 今天 订单'.split(' ');

/** This gives lines of about 700 bytes. */
const STATE_WORDS = 30;
const BATCH = 1000;
if (!(LINES > 0 && LINES % (2 * BATCH) === 0 && ROUNDS >= 1))
  throw new Error(`--lines must be a multiple of ${2 * BATCH}, and --rounds at least 1.`);

function distribution(
  names: readonly string[],
  random: Random,
): { top: number; probabilities: Record<string, number> } {
  const top = Math.floor(random() ** 2 * names.length);
  const sure = 100 - Math.floor(random() ** 3 * 50);
  const share = (at: number): number => (at === top ? sure : at === (top + 1) % names.length ? 100 - sure : 0) / 100;
  return { top, probabilities: Object.fromEntries(names.map((name, at) => [name, share(at)])) };
}

function call(number: number, random: Random) {
  const isChinese = random() < 0.3;
  const vocabulary = isChinese ? CHINESE : ENGLISH;
  const text = (length: number): string =>
    Array.from({ length }, () => vocabulary[Math.floor(random() * vocabulary.length)]).join(isChinese ? '' : ' ');
  const urgent = Math.round(random() * 100) / 100;
  const route = distribution(ROUTES, random);
  const anger = distribution(['0', '1', '2'], random);
  const score = round(sumOf(Object.entries(anger.probabilities), ([level, share]) => Number(level) * share));
  const actualRoute = random() < 0.9 ? route.top : Math.floor(random() * ROUTES.length);
  return {
    id: `t-${number}`,
    time: new Date(1_793_600_000_000 + number * 1000).toISOString(),
    state: { subject: text(4), body: text(STATE_WORDS) + (random() < 0.1 ? ` buyer${number}@mail.test` : '') },
    model: 'jev-1.14.0',
    answers: {
      is_urgent: { type: 'noul', noul: urgent },
      route: { type: 'choice', choice: ROUTES[route.top], probabilities: route.probabilities, confidence: 0.8 },
      anger: { type: 'score', score, probabilities: anger.probabilities, legend: { ...LEVELS }, confidence: 0.7 },
    },
    error: random() < 0.005 ? 'reopened' : undefined,
    actual: { is_urgent: Number(urgent > 0.45), route: ROUTES[actualRoute] },
  };
}

type Call = ReturnType<typeof call>;

interface BenchLayout {
  /** Each file's lines for some calls. Its name says whether it is JSONL, gzip or CSV. */
  files: Record<string, (calls: Call[]) => object[]>;
  linesPerCall?: number;
  flags?: string[];
}

const whole = (calls: Call[]): object[] => calls;
const withoutActual = (calls: Call[]): object[] => calls.map(({ actual, ...rest }) => rest);
const onlyActual = (calls: Call[]): object[] => calls.map(({ id, actual }) => ({ id, actual }));
const paired = ({ state, model, answers, ...rest }: Call): object => ({
  ...rest,
  request: { state },
  response: { model, answers },
});
const nested = ({ id, state, answers, actual, ...rest }: Call): object => ({
  ...rest,
  ticket: { id, closed: actual },
  spans: [{ input: state, output: answers }],
});
const flat = ({ state, answers, actual, ...rest }: Call): object => ({
  ...rest,
  subject: state.subject,
  body: state.body,
  'answers.is_urgent': answers.is_urgent.noul,
  'answers.route': answers.route.choice,
  team: actual.route,
});
const mapFlags = (...maps: string[]): string[] => maps.flatMap((map) => ['--map', map]);

const LAYOUTS: Record<string, BenchLayout> = {
  JSONL: { files: { 'log.jsonl': whole } },
  'actual on later lines': {
    files: { 'log.jsonl': (calls) => [...withoutActual(calls), ...onlyActual(calls)] },
    linesPerCall: 2,
  },
  'an --actual file': {
    files: { 'log.jsonl': withoutActual, 'actual.jsonl': onlyActual },
    linesPerCall: 2,
    flags: ['--actual', 'actual.jsonl'],
  },
  gzip: { files: { 'log.jsonl.gz': whole } },
  'request and response': { files: { 'log.jsonl': (calls) => calls.map(paired) } },
  '--map': {
    files: { 'log.jsonl': (calls) => calls.map(nested) },
    flags: mapFlags('id=ticket.id', 'state=spans[0].input', 'answers=spans[0].output', 'actual=ticket.closed'),
  },
  'CSV with JSON cells': { files: { 'log.csv': whole } },
  'CSV with plain cells and --map': {
    files: { 'log.csv': (calls) => calls.map(flat) },
    flags: mapFlags('state.subject=subject', 'state.body=body', 'actual.route=team'),
  },
};

function encoded(name: string, lines: object[], isFirst: boolean): Buffer {
  if (name.endsWith('.csv')) {
    const cell = (value: unknown): unknown => (typeof value === 'object' ? JSON.stringify(value) : value);
    const header = isFirst ? lines.slice(0, 1).map(Object.keys) : [];
    return Buffer.from(`${Papa.unparse([...header, ...lines.map((line) => Object.values(line).map(cell))])}\r\n`);
  }
  const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return name.endsWith('.gz') ? gzipSync(bytes) : bytes;
}

/** The bare loop cannot read CSV, so it gets the same rows as JSONL. */
const forBareLoop = (name: string): string => name.replace(/csv$/, 'jsonl');

function writeLogs(dir: string, { files, linesPerCall = 1 }: BenchLayout): void {
  const random = seededRandom(1);
  for (let written = 0; written < LINES / linesPerCall; written += BATCH) {
    const calls = Array.from({ length: BATCH }, (_, at) => call(written + at + 1, random));
    for (const [name, linesOf] of Object.entries(files)) {
      for (const file of new Set([name, forBareLoop(name)]))
        appendFileSync(join(dir, file), encoded(file, linesOf(calls), written === 0));
    }
  }
}

const BARE_LOOP = `
  (async () => {
    let lines = 0;
    for (const file of process.argv.slice(1)) {
      const bytes = require('node:fs').createReadStream(file);
      const input = file.endsWith('.gz') ? bytes.pipe(require('node:zlib').createGunzip()) : bytes;
      const reader = require('node:readline').createInterface({ input, crlfDelay: Infinity });
      await require('node:events').once(reader.on('line', (line) => JSON.parse(line) && lines++), 'close');
    }
    console.log(JSON.stringify({ lines }));
  })();`;

/** `replay` needs a baseline. Its answers are cached after the first round, so a median of three leaves asking aside. */
const SUITE = {
  'questions.json': LOG_QUESTIONS,
  'jevreg.json': { model: 'offline' },
  'cases.jsonl': `${JSON.stringify({ id: 'one', state: 'my invoice', labels: { route: 'billing' } })}\n`,
};

const results: object[] = [];
for (const [name, layout] of Object.entries(LAYOUTS)) {
  if (positionals.length > 0 && !positionals.some((part) => name.includes(part))) continue;
  await withSuite(SUITE, async (dir) => {
    await timeNode(dir, [CLI, 'accept']);
    writeLogs(dir, layout);
    const files = Object.keys(layout.files);
    const halfWay = call(LINES / (layout.linesPerCall ?? 1) / 2, seededRandom(1)).time;
    let megabytes = 0;
    const readingAll = (args: string[]) => async (): Promise<Measured> => {
      const run = await timeNode(dir, args, { memory: true, codes: args[1] === 'canary' ? [0, 1] : [0] });
      const { lines, unreadable } = JSON.parse(run.stdout);
      if (lines !== LINES || unreadable > 0) throw new Error('Not every line was read.');
      if (args[0] === CLI) megabytes = Math.max(megabytes, run.megabytes);
      rmSync(join(dir, 'inbox.jsonl'), { force: true });
      return run;
    };
    const contenders = [
      readingAll(['--eval', BARE_LOOP, ...files.map(forBareLoop)]),
      readingAll([CLI, 'sample', ...files.slice(0, 1), ...(layout.flags ?? []), '--json']),
      readingAll([CLI, 'canary', ...files.slice(0, 1), ...(layout.flags ?? []), '--at', halfWay, '--json']),
      readingAll([CLI, 'replay', ...files.slice(0, 1), ...(layout.flags ?? []), '--json']),
    ].slice(0, values['sample-only'] ? 2 : undefined);
    const [bare = Number.NaN, sample = Number.NaN, canary, replay] = await race(ROUNDS, contenders);
    const size = Math.round(sumOf(files, (file) => statSync(join(dir, file)).size) / 1e6);
    results.push({
      log: `${name}, ${size} MB`,
      'bare loop': bare,
      sample,
      'times as fast': round(bare / sample),
      ...(canary && { canary, replay }),
      MB: megabytes,
    });
  });
}
console.table(results);
