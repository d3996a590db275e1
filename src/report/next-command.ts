import { shellWord } from '../text/words.ts';

/** A command for the user to paste, on the suite in `folder`. */
export function nextCommand(folder: string, name: string, ...words: string[]): string {
  const suite = folder === '.' ? [] : ['--suite', folder];
  return ['jevreg', name, ...words, ...suite].map(shellWord).join(' ');
}
