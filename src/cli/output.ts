import { createScreen, type Screen } from '../report/layout.ts';
import type { CommonFlags } from './command.ts';

export function stdoutScreen(): Screen {
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
  const hasColor = FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && !NO_COLOR && TERM !== 'dumb';
  const columns = process.stdout.columns || Number(COLUMNS) || 100;
  return createScreen(Math.min(120, Math.max(60, columns)), hasColor);
}

/** Prints a command's result: as JSON, or as the lines that `render` makes of it. */
export function print<T>(flags: CommonFlags, result: T, render: (result: T, screen: Screen) => string[]): void {
  process.stdout.write(
    `${flags.json ? inert(JSON.stringify(result, null, 2)) : render(result, stdoutScreen()).join('\n')}\n`,
  );
}

/** JSON leaves some control codes and CI's `##[command]` as they are; escaped, they parse to the same text. */
export function inert(json: string): string {
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]|#(?=#(vso)?\[)/g, unicode);
}
