import { spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Random, seededRandom } from '../src/metrics/random.ts';

const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));

const ROUTES = ['billing', 'technical', 'sales', 'account', 'other'];
const LEVELS = ['calm', 'annoyed', 'furious'];

/** The questions that the generated log answers. */
export const LOG_QUESTIONS = {
  is_urgent: { type: 'noul', instructions: 'Does this need an answer within the hour?' },
  route: { type: 'choice', criteria: Object.fromEntries(ROUTES.map((route) => [route, null])) },
  anger: { type: 'score', instructions: 'How angry is the writer?', criteria: LEVELS },
};

const ENGLISH =
  'my invoice refund was charged twice cannot log in please help the app crashes plan upgrade today'.split(' ');
const CHINESE = '发票 退款 重复 扣费 无法 登录 请 帮忙 应用 闪退 套餐 升级 今天 订单'.split(' ');

export interface LogShape {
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

export function writeLog(file: string, { lines, seed = 1, stateWords = 30, laterActual = false }: LogShape): void {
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

interface Timed {
  seconds: number;
  peakMegabytes: number;
}

/** Runs Node, and checks that it read every line. */
async function timed(dir: string, args: string[], lines: number): Promise<Timed> {
  const started = performance.now();
  const child = spawn(process.execPath, ['--require', join(dir, 'peak.cjs'), ...args], { cwd: dir });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (output[name] += text));
  const code = await new Promise((resolve) => child.on('close', resolve));
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0 || JSON.parse(output.stdout).lines !== lines) throw new Error(`The run failed: ${output.stderr}`);
  return { seconds, peakMegabytes: (Number(output.stderr.trim().split('\n').at(-1)) * 1024) / 1e6 };
}

export interface SampleFigures {
  lines: number;
  megabytes: number;
  bareSeconds: number;
  sampleSeconds: number;
  /** How many times as fast `sample` is. */
  ratio: number;
  peakMegabytes: number;
}

/** Times the built `jevreg sample` against a bare readline and JSON.parse loop, in turns; each keeps its median. */
export async function benchSample(shape: LogShape = { lines: 1_000_000 }, rounds = 3): Promise<SampleFigures> {
  const dir = mkdtempSync(join(tmpdir(), 'jevreg-bench-'));
  try {
    const log = join(dir, 'shadow.jsonl');
    writeLog(log, shape);
    writeFileSync(join(dir, 'questions.json'), JSON.stringify(LOG_QUESTIONS));
    writeFileSync(join(dir, 'peak.cjs'), "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
    const bare: Timed[] = [];
    const sampled: Timed[] = [];
    for (let round = 0; round < rounds; round++) {
      bare.push(await timed(dir, ['--eval', BARE_LOOP, log], shape.lines));
      sampled.push(await timed(dir, [CLI, 'sample', log, '--json'], shape.lines));
      rmSync(join(dir, 'inbox.jsonl'));
    }
    const median = (runs: Timed[]): number => runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[rounds >> 1]!;
    return {
      lines: shape.lines,
      megabytes: statSync(log).size / 1e6,
      bareSeconds: median(bare),
      sampleSeconds: median(sampled),
      ratio: median(bare) / median(sampled),
      peakMegabytes: Math.max(...sampled.map(({ peakMegabytes }) => peakMegabytes)),
    };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]!).href) {
  const lines = Number(process.argv[2] ?? 1_000_000);
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores`);
  for (const laterActual of [false, true]) {
    const figures = await benchSample({ lines, laterActual });
    console.log(
      `${lines} lines, ${figures.megabytes.toFixed(0)} MB, actual on ${laterActual ? 'later lines' : 'the same line'}:`,
      `bare loop ${figures.bareSeconds.toFixed(2)} s, sample ${figures.sampleSeconds.toFixed(2)} s,`,
      `${figures.ratio.toFixed(2)} times as fast, peak ${figures.peakMegabytes.toFixed(0)} MB`,
    );
  }
}
