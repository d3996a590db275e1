import { relative } from 'node:path';
import { count, plain } from '../text/words.ts';

/** One thing wrong with what the user gave. */
export interface Problem {
  file?: string;
  line?: number;
  cause: string;
  /** What to do about it. */
  fix?: string;
}

const MOST_SHOWN = 50;

/** A path as the user would type it from the current folder. */
export function shownPath(path: string): string {
  const short = relative(process.cwd(), path) || '.';
  return short.startsWith('../..') ? path : short;
}

export function describeProblem({ file, line, cause, fix }: Problem): string {
  const place = file === undefined ? '' : `${shownPath(file)}${line === undefined ? '' : `:${line}`}: `;
  return plain(`${place}${cause}${fix === undefined ? '' : ` ${fix}`}`);
}

/** Bad input, settings or usage. It holds every problem that was found, not only the first. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: Problem[];

  constructor(found: Problem | Problem[]) {
    const problems = [found].flat();
    const lines = problems.slice(0, MOST_SHOWN).map(describeProblem);
    if (problems.length > MOST_SHOWN) lines.push(`… and ${count(problems.length - MOST_SHOWN, 'more problem')}.`);
    super(lines.join('\n'));
    this.problems = problems;
  }
}

/** Runs one reader and keeps its problems, so that the next reader can still report its own. */
export async function collecting<T>(problems: Problem[], read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const problem of error.problems) problems.push(problem);
    return undefined;
  }
}
