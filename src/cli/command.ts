import type { HELP } from '../messages/help.ts';
import type { Language } from '../model/message.ts';
import type { ValueReader } from './arguments.ts';
import type { Terminal } from './terminal.ts';

export const EXIT = { done: 0, stopped: 1, badInput: 2, couldNotJudge: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface CommonFlags {
  /** The suite folder. */
  suite: string;
  json?: boolean;
  lang?: Language;
  verbose?: boolean;
}

export type HelpCode = keyof typeof HELP;
export type HelpWords = (code: HelpCode) => string;

export type FlagSpec = [
  syntax: string,
  help: HelpCode,
  more?: { read?: ValueReader; isRepeated?: true; conflicts?: string[] },
];

type HelpTopic<Code = HelpCode> = Code extends `help.${infer Topic}` ? Topic : never;

export interface CommandSpec {
  /** Its summary is the text `help.NAME`. */
  name: HelpTopic;
  examples(help: HelpWords): string[];
  /** For a command whose arguments are files; any other takes the suite folder. */
  files?: [syntax: string, help: HelpCode];
  flags: FlagSpec[];
  /** A command may narrow `flags` and `files` to the types that this spec gives them. */
  run(flags: CommonFlags, terminal: Terminal, files: string[]): Promise<ExitCode>;
}
