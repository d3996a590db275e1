import type { CanaryResult } from '../../commands/canary/result.ts';
import { type Words, wordsIn } from '../../messages/say.ts';
import type { Message } from '../../model/message.ts';
import { markdownText } from '../../text/markdown.ts';
import { clip } from '../../text/strings.ts';
import { fit, type Screen, table, wrap } from '../layout.ts';
import { type Block, joined, leftOut, list, markdownTable } from '../markdown-parts.ts';
import { bullets, headedTable } from '../terminal/parts.ts';
import { barOf, indent, moveLines, movesMarkdown, paragraphs, trafficMarkdown, verdictLines } from '../traffic/text.ts';
import {
  type CanaryView,
  canaryViews,
  markedText,
  otherFindings,
  pairText,
  readMessage,
  type ShownShare,
} from './rows.ts';

const MOST_CLASSES = 10;
const MOST_ITEMS = 12;
const NAME = 28;

interface CellStyle {
  name(text: string): string;
  share(shown: ShownShare): string;
}

/** The header and the rows of a question's table of classes. */
function classTable(
  { classes, hasActual }: CanaryView,
  words: Words,
  style: CellStyle,
  most: number,
): { head: string[]; rows: string[][] } {
  const width = hasActual ? 4 : 3;
  const head = [
    words('canary.class'),
    words('canary.measure', { kind: 'share' }),
    '',
    words('canary.measure', { kind: 'agreement' }),
  ];
  const rows = classes
    .slice(0, most)
    .map(({ name, share, agreement }) => [
      style.name(words.say(name)),
      style.share(share),
      barOf(share.pair.after.share ?? 0),
      style.share(agreement),
    ]);
  return { head: head.slice(0, width), rows: rows.map((row) => row.slice(0, width)) };
}

const moreClasses = ({ classes }: CanaryView, words: Words, most: number): string[] =>
  classes.length > most ? [words('markdown.moreClasses', { n: classes.length - most })] : [];

function questionLines(view: CanaryView, screen: Screen, most: number): string[] {
  const { words, colors } = screen;
  const marks = {
    worse: (text: string) => colors.red(`✕ ${text}`),
    shifted: (text: string) => colors.yellow(`~ ${text}`),
  };
  const share = ({ pair, mark }: ShownShare): string => (mark ? marks[mark](pairText(pair)) : pairText(pair));
  const { head, rows } = classTable(view, words, { name: (text) => fit(text, NAME), share }, most);
  return [
    colors.bold(fit(view.id, 60)),
    ...table(view.figures.map((figure) => [words.say(figure.name), share(figure)])),
    ...(rows.length > 0 ? headedTable(head, rows, screen, 'lrlr') : []),
    ...moreClasses(view, words, most).map(indent),
    ...view.pictures.flatMap(({ title, moves }) =>
      [words.say(title), ...moveLines(moves, view.question.type, screen)].map(indent),
    ),
  ];
}

export function canaryLines(result: CanaryResult, screen: Screen, isVerbose: boolean): string[] {
  const { words, colors } = screen;
  const mostItems = isVerbose ? Number.POSITIVE_INFINITY : MOST_ITEMS;
  const items = (mark: string, facts: readonly Message[]): string[] => [
    ...bullets(mark, facts.slice(0, mostItems), screen, ''),
    ...leftOut(facts, mostItems, words).map(indent),
  ];
  return paragraphs([
    wrap(words.say(readMessage(result)), screen),
    ...canaryViews(result).map((view) =>
      questionLines(view, screen, isVerbose ? Number.POSITIVE_INFINITY : MOST_CLASSES),
    ),
    items('!', result.noticeMessages).map((line) => colors.yellow(line)),
    [
      ...verdictLines(result.verdict, words.say(result.summaryMessage), screen),
      ...items(colors.red('✕'), result.worse),
      ...items('·', otherFindings(result)),
    ],
  ]);
}

function questionBlock(view: CanaryView, words: Words): Block {
  const name = (text: string): string => markdownText(clip(text, 60));
  const share = (shown: ShownShare): string => (shown.mark ? `**${markedText(shown)}**` : markedText(shown));
  const { head, rows } = classTable(view, words, { name, share }, MOST_CLASSES);
  return joined([
    `### ${name(view.id)}`,
    markdownTable(
      [words('canary.figure'), words('canary.beforeAndAfter')],
      view.figures.map((figure) => [words.say(figure.name), share(figure)]),
      'lr',
    ),
    markdownTable(head, rows, 'lrlr'),
    ...moreClasses(view, words, MOST_CLASSES),
    ...view.pictures.flatMap(({ title, moves }) => [
      `**${words.say(title)}**`,
      movesMarkdown(moves, view.question.type, words),
    ]),
  ]);
}

export function canaryMarkdown(result: CanaryResult): string {
  const words = wordsIn(result.language);
  const items = (facts: readonly Message[], mark: string): Block =>
    list(facts, MOST_ITEMS, words, (fact) => mark + markdownText(clip(words.say(fact), 500)));
  const blocks = [
    words.say(readMessage(result)),
    [items(result.worse, '✕ '), items(otherFindings(result), ''), items(result.noticeMessages, '⚠️ ')]
      .filter(Boolean)
      .join('\n'),
    ...canaryViews(result).map((view) => questionBlock(view, words)),
  ];
  return trafficMarkdown('canary', result.verdict, result.summary, blocks, words);
}
