import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));
const PEAK = fileURLToPath(new URL('peak.cjs', import.meta.url));

export interface Measured {
  ms: number;
  /** Peak resident memory; only where it was asked for, as measuring it slows the start. */
  megabytes: number;
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Expectation {
  /** Any other exit code is an error, so that a command which failed early is never timed as a fast one. */
  codes?: number[];
  env?: Record<string, string>;
  memory?: boolean;
}

/** Runs a program in a bare environment: an extra CA file alone would double Node's start. */
export async function timeProgram(
  program: string,
  cwd: string,
  args: string[],
  { codes = [0], env, memory }: Expectation = {},
): Promise<Measured> {
  const started = performance.now();
  const child = spawn(program, [...(memory ? ['--require', PEAK] : []), ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const code = await new Promise<number | null>((resolve) => child.on('close', resolve));
  const ms = performance.now() - started;
  if (code === null || !codes.includes(code))
    throw new Error(`${args.join(' ')} exited ${code}: ${output.stderr.slice(-2000)}`);
  const peaks = [...output.stderr.matchAll(/^peak (\d+)$/gm)].map(([, kibibytes]) => (Number(kibibytes) * 1024) / 1e6);
  return { ms, megabytes: Math.round(Math.max(0, ...peaks)), code, ...output };
}

export function timeNode(cwd: string, args: string[], expectation?: Expectation): Promise<Measured> {
  return timeProgram(process.execPath, cwd, args, expectation);
}

export function timeCommand(cwd: string, command: string, expectation?: Expectation): Promise<Measured> {
  return timeNode(cwd, [CLI, ...command.split(' ')], expectation);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median milliseconds of each contender. They take turns, so that a busy spell slows all alike. */
export async function race<const Contenders extends readonly (() => Promise<{ ms: number }>)[]>(
  rounds: number,
  contenders: Contenders,
): Promise<{ -readonly [At in keyof Contenders]: number }> {
  const timed = contenders.map((run) => ({ run, all: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, all } of timed) all.push((await run()).ms);
  }
  return timed.map(({ all }) => Math.round(median(all))) as { [At in keyof Contenders]: number };
}

export const times = (slow: number, fast: number): number => Number((slow / fast).toFixed(1));
