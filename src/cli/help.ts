import { Command, CommanderError, type HelpConfiguration } from 'commander';
import { HELP } from '../messages/help.ts';
import type { Words } from '../messages/say.ts';
import { createScreen, widthOf, wrap } from '../render/layout.ts';
import type { HelpCode, HelpWords } from './command.ts';
import { COMMANDS } from './commands.ts';
import { declare } from './program.ts';

/** What Commander writes itself, and hands to its hooks in English. */
const BUILT_IN: HelpCode[] = [
  'help.usage',
  'help.arguments',
  'help.options',
  'help.commands',
  'help.optionsSlot',
  'help.commandSlot',
];

function translatedLayout(words: Words, help: HelpWords): HelpConfiguration {
  const translate = (text: string): string => {
    const code = BUILT_IN.find((code) => HELP[code].en === text);
    return code ? help(code) : text;
  };
  return {
    styleTitle: translate,
    styleOptionText: translate,
    styleSubcommandText: translate,
    styleArgumentText: translate,
    // Commander counts characters and breaks lines at spaces, neither of which suits Chinese.
    displayWidth: widthOf,
    boxWrap: (text, columns) => wrap(text, createScreen(columns, false, words)).join('\n'),
  };
}

/** Parses a command line that asks for help once more, now with the texts. */
export function printHelp(args: string[], words: Words): void {
  const help: HelpWords = (code) => HELP[code][words.language];
  const program = new Command().configureHelp(words.language === 'en' ? {} : translatedLayout(words, help));
  try {
    declare(program, COMMANDS, help).parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
  }
}
