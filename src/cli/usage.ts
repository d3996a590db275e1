import { statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { CommanderError } from 'commander';
import { type Message, message } from '../model/message.ts';
import { ifWritable } from '../suite/files.ts';
import { languageNamed } from './arguments.ts';
import type { CommonFlags } from './command.ts';
import { COMMANDS } from './command-list.ts';

/** Commander has no translations, and gives the facts of an error only in its English sentence. */
export function parserProblem({ code, message: text }: CommanderError): Message {
  const [, name = '', other = ''] = /'(.*?)'(?: cannot be used with option '(.*)'|[^']*$)/s.exec(text) ?? [];
  const guesses = /\n\(Did you mean (?:one of )?(.*)\?\)$/.exec(text)?.[1]?.split(', ') ?? [];
  const [, expected, got] = /Expected (\d+).* got (\d+)/.exec(text) ?? [];
  const byCode: Partial<Record<string, Message>> = {
    'commander.unknownOption': message('usage.unknownOption', { name, guesses }),
    'commander.unknownCommand': message('usage.unknownCommand', { name, guesses }),
    'commander.missingArgument': message('usage.missingArgument', { name }),
    'commander.optionMissingArgument': message('usage.missingValue', { flag: name }),
    'commander.conflictingOption': message('usage.conflict', { flag: name, other }),
    'commander.excessArguments': message('usage.tooManyArguments', {
      command: name,
      expected: Number(expected),
      got: Number(got),
    }),
  };
  return byCode[code] ?? message('common.verbatim', { text });
}

/** The values that some flags have on a command line that may be invalid, and its other words. */
export function skim(args: string[], flags: string[]): { values: Partial<Record<string, string>>; others: string[] } {
  const options = Object.fromEntries(flags.map((flag) => [flag, { type: 'string' } as const]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const given = flags.flatMap((flag) => {
    const value = values[flag];
    // A flag with no value has taken the next flag for one.
    return typeof value === 'string' && /^[^\s-]/.test(value) ? [[flag, value]] : [];
  });
  return { values: Object.fromEntries(given), others: positionals };
}

/** What can be made of a command line that the parser did not take: enough to know the language. */
export function guessFlags(args: string[]): CommonFlags & { command?: string } {
  const { values, others } = skim(args, ['suite', 'lang']);
  const [command, ...operands] = others;
  const takesFolder = COMMANDS.some(({ name, files }) => name === command && !files);
  const folder = operands.find((path) => takesFolder && ifWritable(() => statSync(path).isDirectory()));
  return { command, suite: values.suite ?? folder ?? '.', lang: languageNamed(values.lang ?? '') };
}
