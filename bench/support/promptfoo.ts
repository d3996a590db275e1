import { mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { type Measured, timeNode } from './process.ts';
import { MODEL, type Tickets } from './tickets.ts';

/** The path of promptfoo's command, if the benchmarks were given one. */
export const PROMPTFOO: string = process.env.PROMPTFOO ?? '';

if (
  PROMPTFOO &&
  Object.values(networkInterfaces())
    .flat()
    .some((address) => !address?.internal)
) {
  throw new Error(
    "promptfoo posts an event even with telemetry off. Run this inside `unshare -n sh -c 'ip link set lo up; …'`.",
  );
}

export const TUNED = ['-j', '256', '--no-table', '--no-write'];

const ASSERTIONS = {
  noul: (id: string): string => `Number(output.${id}.noul >= 0.5) === context.vars.${id}`,
  choice: (id: string): string => `output.${id}.choice === context.vars.${id}`,
  score: (id: string): string => `Math.round(output.${id}.score) === context.vars.${id}`,
};

type PromptfooRun = (flags?: string[], memory?: boolean) => Promise<Measured>;

/** The same suite for promptfoo. */
export function promptfooOn(parent: string, { questions, cases }: Tickets, url: string): PromptfooRun {
  const config = {
    providers: [{ id: `typesafe:${MODEL}`, config: { apiBaseUrl: url, questions } }],
    defaultTest: {
      assert: Object.entries(questions).map(([id, { type }]) => ({ type: 'javascript', value: ASSERTIONS[type](id) })),
    },
  };
  const tests = cases.map(({ state, labels }) => ({ state: JSON.stringify(state), ...labels }));
  return promptfooWith(parent, config, tests, { TYPESAFE_API_KEY: 'none' });
}

/** Sets promptfoo up in a folder of its own, with the variable `state` as the prompt. Gives a function that runs it. */
export function promptfooWith(
  parent: string,
  config: object,
  tests: object[],
  variables: Record<string, string>,
): PromptfooRun {
  const dir = join(parent, 'promptfoo');
  mkdirSync(dir);
  writeFileSync(
    join(dir, 'config.json'),
    JSON.stringify({ prompts: ['{{state}}'], ...config, tests: 'file://tests.jsonl' }),
  );
  writeFileSync(join(dir, 'tests.jsonl'), tests.map((vars) => JSON.stringify({ vars })).join('\n'));
  const off = Object.fromEntries(
    ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map((name) => [`PROMPTFOO_DISABLE_${name}`, '1']),
  );
  const env = { ...off, PROMPTFOO_CONFIG_DIR: join(dir, 'home'), ...variables };
  return async (flags = [], memory = false) => {
    // 100 is its code for "some cases failed", as one in seven does here.
    const run = await timeNode(dir, [PROMPTFOO, 'eval', '-c', 'config.json', ...flags], { codes: [100], env, memory });
    // Its logger sometimes gives up before the summary of a large run.
    if (!/\b0 errors|closeLogger\(\) timed out/.test(run.stdout + run.stderr))
      throw new Error(`promptfoo did not answer every case:\n${run.stdout.slice(-1500)}${run.stderr.slice(-1500)}`);
    return run;
  };
}
