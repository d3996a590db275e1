import { fileError } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';

/** The user's side of an error; undefined for a bug. */
export function asInputError(error: unknown): InputError | undefined {
  if ((error as NodeJS.ErrnoException | undefined)?.syscall) return fileError(error);
  return error instanceof InputError ? error : undefined;
}

export function bugMessage(error: unknown): string {
  return `jevreg failed. This is a bug; please report it.\n${(error as Error)?.stack ?? error}`;
}
