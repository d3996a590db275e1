import { parseArgs } from 'node:util';
import { InputError } from '../suite/problems.ts';
import { asInputError } from './failure.ts';
import { writeFailure } from './report-files.ts';

/** Says in the report files, and to CI, that `check` gave no report. The flags are read anew: they may be what failed. */
export async function reportFailedCheck(args: string[], error: unknown): Promise<void> {
  const file = { type: 'string' } as const;
  const { values } = parseArgs({ args, strict: false, options: { html: file, markdown: file, junit: file } });
  const failure = asInputError(error) ?? new InputError({ cause: (error as Error)?.message ?? String(error) });
  // A flag with no value has taken the next flag for one.
  const named = Object.entries(values).filter(([, value]) => typeof value === 'string' && /^[^\s-]/.test(value));
  await writeFailure(Object.fromEntries(named), failure.message);
  if (process.env.GITHUB_ACTIONS === 'true') (await import('./github.ts')).tellGithubOfFailure(failure);
}
