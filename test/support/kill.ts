import { expect } from 'vitest';
import { ROOT, start } from './cli.ts';

/**
 * The environment in which a command is killed when it reaches `moment` for the `count`th time. The moments are
 * `before NAME` and `after NAME` for each file that a draft replaces, and `after lock`.
 */
export function killEnv(moment, { count = 1, signal = 'SIGKILL' } = {}) {
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(`${ROOT}test/support/kill.cjs`)}`,
    KILL: JSON.stringify({ moment: moment.source, count, signal }),
  };
}

/** Runs a command until it is killed at `moment`, and fails if it ends in any other way. */
export async function killAt(moment, dir, args, signal = 'SIGKILL') {
  const { child, done } = start(dir, args, { env: killEnv(moment, { signal }) });
  const { stderr } = await done;
  expect(child.signalCode, `${args[0]} was not killed at ${moment}. ${stderr}`).toBe(signal);
}
