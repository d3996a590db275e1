// How `import`, `export` and `lint` grow with the set. Run `npx tsx bench/sheets.ts` after a build.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../src/metrics/random.ts';

const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
const USAGE = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const WORDS = 'refund card late invoice. plan please help why broken login 退款 发票。 套餐 无法登录 order 4471'.split(
  ' ',
);
const COMMANDS = [
  'import new.csv',
  ...['csv', 'xlsx', 'json'].flatMap((format) => [`export out.${format}`, `import out.${format}`]),
  'lint',
];

interface Cost {
  wallMs: number;
  cpuMs: number;
  megabytes: number;
}

function measure(cases: number, words: number): Cost[] {
  const cwd = mkdtempSync(join(tmpdir(), 'jevreg-bench-'));
  const random = seededRandom(cases);
  const text = (length: number): string =>
    Array.from({ length }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
  const row = (_: unknown, at: number): string => `${text(3)},${text(words)} ${at % 20 ? '' : 'ann@corp.io'},${at % 2}`;
  writeFileSync(
    join(cwd, 'new.csv'),
    ['state.subject,state.body,urgent', ...Array.from({ length: cases }, row)].join('\n'),
  );
  writeFileSync(join(cwd, 'questions.json'), '{"urgent":{"type":"noul","instructions":"Is the refund late?"}}');
  try {
    return COMMANDS.map((command) => {
      const started = performance.now();
      const { status, stderr } = spawnSync(process.execPath, ['--import', USAGE, CLI, ...command.split(' ')], { cwd });
      if (status !== 0) throw new Error(`${command} exited ${status}: ${stderr}`);
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(stderr));
      const [wallMs, cpuMs] = [performance.now() - started, (userCPUTime + systemCPUTime) / 1000];
      return { wallMs: Math.round(wallMs), cpuMs: Math.round(cpuMs), megabytes: Math.round(maxRSS / 1024) };
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [small, large, long] = [measure(5000, 50), measure(50_000, 50), measure(500, 3000)];
console.table(
  COMMANDS.map((command, at) => ({
    command,
    '5,000 ms': small[at]!.wallMs,
    '50,000 ms': large[at]!.wallMs,
    ratio: (large[at]!.wallMs / small[at]!.wallMs).toFixed(1),
    'CPU ratio': (large[at]!.cpuMs / small[at]!.cpuMs).toFixed(1),
    MB: large[at]!.megabytes,
    '500 of 20 KB, ms': long[at]!.wallMs,
  })),
);
