import type { Problem } from '../model/message.ts';

export const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})(\s|$)/m;

const SLIPS: [sign: RegExp, cause: string, fix: string][] = [
  [CONFLICT_MARKER, 'This is a merge-conflict marker.', 'Finish the merge.'],
  [/^\s*```/, 'This is a Markdown code fence.', 'Remove the lines that start with ```.'],
  [/": ?(NaN|-?Infinity)([,}]|$)/, 'JSON has no NaN or Infinity.', 'Write null, or a number.'],
  [/(^ *|^[^"':]*:|":)[\u00a0\u3000]/, 'This line has a no-break or full-width space.', 'Type a plain space.'],
  [/^[^"':#]*：[^:]*$/, 'This line has a full-width colon.', 'Type ": " after the key.'],
];

/** What is wrong with a line that a parser stopped at, where the parser's own message would not say. */
export function slipIn(line: string): Pick<Problem, 'cause' | 'fix'> | undefined {
  const slip = SLIPS.find(([sign]) => sign.test(line));
  return slip && { cause: slip[1], fix: slip[2] };
}
