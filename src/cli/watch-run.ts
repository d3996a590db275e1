import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Progress } from '../answers/asker.ts';
import { type CheckOptions, check } from '../commands/check.ts';
import type { Report } from '../commands/report/types.ts';
import { asInputError, bugMessage } from './failure.ts';
import { type Input, isFollowed, stampOf, type Use } from './watch-inputs.ts';

// One run of `check --watch`, in a process of its own.

export type Order = CheckOptions & { suite: string };

export interface Outcome {
  report?: Report;
  failure?: string;
}

export interface Message {
  input?: Input;
  progress?: Progress;
  outcome?: Outcome;
  /** From Node itself. */
  'watch:import'?: string[];
}

const send = (message: Message, then?: () => void): unknown => process.send!(message, undefined, undefined, then);

/** Reports each path that is used through this function, whether by jevreg, a module loader or the user's code. */
function trace(owner: object, name: string, use: Use): void {
  const original: (...args: unknown[]) => unknown = Reflect.get(owner, name);
  const seen = new Set<string>();
  const traced = (given: unknown, ...rest: unknown[]): unknown => {
    const path = given instanceof URL ? fileURLToPath(given) : typeof given === 'string' ? resolve(given) : undefined;
    if (path !== undefined && !seen.has(path) && isFollowed(path)) {
      seen.add(path);
      send({ input: { path, use, stamp: stampOf(path, use) } });
    }
    return original(given, ...rest);
  };
  Reflect.set(owner, name, Object.assign(traced, original));
}

for (const name of ['existsSync', 'statSync']) trace(fs, name, 'presence');
for (const name of ['readFileSync', 'readFile', 'createReadStream']) trace(fs, name, 'content');
trace(fs.promises, 'readFile', 'content');
trace(fs, 'readdirSync', 'names');
syncBuiltinESMExports();

// A watch that was killed leaves nothing behind that goes on asking.
process.on('disconnect', () => process.exit());

const order: Order = JSON.parse(process.argv.pop()!);
check(order.suite, { ...order, onProgress: (progress) => send({ progress }) })
  .then(
    (report): Outcome => ({ report }),
    (error): Outcome => ({ failure: asInputError(error)?.message ?? bugMessage(error) }),
  )
  .then((outcome) => send({ outcome }, () => process.exit()));
