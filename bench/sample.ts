// `sample` on a million lines, beside a bare readline and JSON.parse loop.
import { closeSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { type Random, seededRandom } from '../src/metrics/random.ts';
import { CLI, type Measured, race, timeNode } from './support/process.ts';
import { withSuite } from './support/scratch.ts';

const LINES = 1_000_000;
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

interface LogShape {
  lines: number;
  seed?: number;
  /** Roughly, in words. The default gives lines of about 700 bytes. */
  stateWords?: number;
  /** Whether `actual` comes on lines of its own, as the recorder writes it. */
  laterActual?: boolean;
}

function distribution(
  names: readonly string[],
  random: Random,
): { top: number; probabilities: Record<string, number> } {
  const top = Math.floor(random() ** 2 * names.length);
  const sure = 100 - Math.floor(random() ** 3 * 50);
  const share = (at: number): number => (at === top ? sure : at === (top + 1) % names.length ? 100 - sure : 0) / 100;
  return { top, probabilities: Object.fromEntries(names.map((name, at) => [name, share(at)])) };
}

function call(number: number, words: number, random: Random): { line: object; actual: object } {
  const isChinese = random() < 0.3;
  const vocabulary = isChinese ? CHINESE : ENGLISH;
  const text = (length: number): string =>
    Array.from({ length }, () => vocabulary[Math.floor(random() * vocabulary.length)]).join(isChinese ? '' : ' ');
  const urgent = Math.round(random() * 100) / 100;
  const route = distribution(ROUTES, random);
  const anger = distribution(['0', '1', '2'], random);
  const score = Math.round((anger.probabilities[1]! + 2 * anger.probabilities[2]!) * 100) / 100;
  const line = {
    id: `t-${number}`,
    time: new Date(1_793_600_000_000 + number * 1000).toISOString(),
    state: { subject: text(4), body: text(words) + (random() < 0.1 ? ` buyer${number}@mail.test` : '') },
    model: 'jev-1.14.0',
    answers: {
      is_urgent: { type: 'noul', noul: urgent },
      route: { type: 'choice', choice: ROUTES[route.top], probabilities: route.probabilities, confidence: 0.8 },
      anger: { type: 'score', score, probabilities: anger.probabilities, legend: { ...LEVELS }, confidence: 0.7 },
    },
    error: random() < 0.005 ? 'reopened' : undefined,
  };
  const actualRoute = random() < 0.9 ? route.top : Math.floor(random() * ROUTES.length);
  return { line, actual: { is_urgent: Number(urgent > 0.45), route: ROUTES[actualRoute] } };
}

function writeLog(file: string, { lines, seed = 1, stateWords = 30, laterActual = false }: LogShape): void {
  const random = seededRandom(seed);
  const fd = openSync(file, 'w');
  for (let written = 0, number = 0; written < lines; ) {
    const batch: object[] = [];
    const later: object[] = [];
    while (batch.length < 1000 && written++ < lines) {
      const { line, actual } = call(++number, stateWords, random);
      batch.push(laterActual ? line : { ...line, actual });
      if (laterActual && written++ < lines) later.push({ id: `t-${number}`, actual });
    }
    writeSync(fd, [...batch, ...later].map((each) => `${JSON.stringify(each)}\n`).join(''));
  }
  closeSync(fd);
}

const BARE_LOOP = `
  let lines = 0;
  require('node:readline')
    .createInterface({ input: require('node:fs').createReadStream(process.argv[1]), crlfDelay: Infinity })
    .on('line', (line) => JSON.parse(line) && lines++)
    .on('close', () => console.log(JSON.stringify({ lines })));`;

for (const laterActual of [false, true]) {
  await withSuite({ 'questions.json': LOG_QUESTIONS }, async (dir) => {
    writeLog(join(dir, 'shadow.jsonl'), { lines: LINES, laterActual });
    let megabytes = 0;
    const readingAll = (args: string[]) => async (): Promise<Measured> => {
      const run = await timeNode(dir, args, { memory: true });
      if (JSON.parse(run.stdout).lines !== LINES) throw new Error('Not every line was read.');
      if (args[0] === CLI) megabytes = Math.max(megabytes, run.megabytes);
      rmSync(join(dir, 'inbox.jsonl'), { force: true });
      return run;
    };
    const [bare, sample] = await race(5, [
      readingAll(['--eval', BARE_LOOP, 'shadow.jsonl']),
      readingAll([CLI, 'sample', 'shadow.jsonl', '--json']),
    ]);
    const log = `${Math.round(statSync(join(dir, 'shadow.jsonl')).size / 1e6)} MB, actual on ${laterActual ? 'later lines' : 'the same line'}`;
    console.table([
      { log, 'bare loop': bare, sample, 'times as fast': Number((bare! / sample!).toFixed(2)), MB: megabytes },
    ]);
  });
}
