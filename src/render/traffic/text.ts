import type { Words } from '../../messages/say.ts';
import type { QuestionType } from '../../model/question.ts';
import type { ClassMove } from '../../model/traffic.ts';
import { markdownText } from '../../text/markdown.ts';
import { thousands } from '../../text/numbers.ts';
import { clip, plain } from '../../text/strings.ts';
import { fit, type Screen, table, wrap } from '../layout.ts';
import { type Block, joined, leftOut, markdownTable } from '../markdown-parts.ts';
import { TRAFFIC_TONES, type TrafficVerdict } from './verdicts.ts';

// The parts that `replay` and `canary` share, for the terminal and for Markdown.

const MOST_MOVES = 10;
const BAR = 16;
const NAME = 28;

export function barOf(share: number): string {
  return '█'.repeat(share > 0 ? Math.max(1, Math.round(share * BAR)) : 0);
}

/** From, to, the count and its bar. The largest move comes first. */
function moveRows(
  moves: readonly ClassMove[],
  type: QuestionType,
  words: Words,
  show: (name: string) => string,
): string[][] {
  const largest = moves.toSorted((a, b) => b.n - a.n).slice(0, MOST_MOVES);
  const name = (label: string): string => show(words('common.label', { type, label }));
  return largest.map(({ from, to, n }) => [name(from), name(to), thousands(n), barOf(n / (largest[0]?.n ?? n))]);
}

/** Groups of lines with a blank line between them. Empty groups are left out. */
export function paragraphs(groups: readonly string[][]): string[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, at) => (at === 0 ? lines : ['', ...lines]));
}

export const indent = (line: string): string => `  ${line}`;

/** The picture of the moves, in the terminal. */
export function moveLines(moves: readonly ClassMove[], type: QuestionType, { words }: Screen): string[] {
  const rows = moveRows(moves, type, words, (name) => fit(name, NAME));
  return [
    ...table(
      rows.map((row) => row.toSpliced(1, 0, '→')),
      'lllrl',
    ),
    ...leftOut(moves, MOST_MOVES, words).map(indent),
  ];
}

const COLORS = { green: 'bgGreen', review: 'bgYellow', red: 'bgRed', incomplete: 'bgBlue' } as const;

export function verdictLines(verdict: TrafficVerdict, summary: string, screen: Screen): string[] {
  const { colors } = screen;
  const name = verdict.toUpperCase();
  const badge = colors.isColorSupported ? colors[COLORS[TRAFFIC_TONES[verdict]]](colors.black(` ${name} `)) : name;
  return wrap(colors.bold(plain(summary)), screen, '', `${badge}  `);
}

/** The picture of the moves, in Markdown. */
export function movesMarkdown(moves: readonly ClassMove[], type: QuestionType, words: Words): Block {
  const rows = moveRows(moves, type, words, (name) => markdownText(clip(name, 60)));
  const head = [words('traffic.from'), words('traffic.to'), words('traffic.calls'), ' '];
  return joined([markdownTable(head, rows, 'llrl'), ...leftOut(moves, MOST_MOVES, words)]);
}

const MARKS = { green: '🟢', review: '🟡', red: '🔴', incomplete: '⚪' };
/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 60_000;

/** A whole comment. Blocks that would make it too long are left out, so the important ones go first. */
export function trafficMarkdown(
  command: string,
  verdict: TrafficVerdict,
  summary: string,
  blocks: readonly Block[],
  words: Words,
): string {
  let text = joined([
    `## ${MARKS[TRAFFIC_TONES[verdict]]} jevreg ${command}: ${verdict.toUpperCase()}`,
    `**${markdownText(summary)}**`,
  ]);
  for (const block of blocks) {
    const longer = joined([text, block]);
    if (longer.length > MOST_CHARACTERS) return `${joined([text, words('traffic.cut')])}\n`;
    text = longer;
  }
  return `${text}\n`;
}
