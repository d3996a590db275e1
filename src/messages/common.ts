import type { Message } from '../model/message.ts';
import type { Shortlist } from '../text/lists.ts';
import { quote } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, type TypedLabel, zh } from './words.ts';

/** Pieces that many commands need. */
export const COMMON = {
  /** Words that are not ours to translate: the user's, the system's, or those stored in a format 1 baseline. */
  'common.verbatim': entry<{ text: string }>({ en: (p) => p.text, zh: (p) => p.text }),
  'common.label': entry<TypedLabel>({ en: en.label, zh: zh.label }),
  'common.list': entry<Shortlist>({ en: en.list, zh: zh.list }),
  'common.none': { en: 'none', zh: '无' },
  'common.didYouMean': entry<{ guess: string }>({
    en: (p) => `Did you mean ${quote(p.guess)}?`,
    zh: (p) => `是不是想写 ${quote(p.guess)}？`,
  }),
  'common.useOneOf': entry<{ names: Shortlist }>({
    en: (p) => `Use one of: ${en.list(p.names)}.`,
    zh: (p) => `可用的有：${zh.list(p.names)}。`,
  }),
  'common.keepOne': { en: 'Keep one.', zh: '请只保留一个。' },
  'common.useOneOfThem': { en: 'Use one of them.', zh: '请只用其中一个。' },
  'common.noSuchQuestion': entry<{ name: string }>({
    en: (p) => `${quote(p.name)} names no question.`,
    zh: (p) => `没有名为 ${quote(p.name)} 的问题。`,
  }),
  'common.idUsedTwice': entry<{ id: string; line: number }>({
    en: (p) => `The id ${quote(p.id)} is already used on line ${p.line}.`,
    zh: (p) => `id ${quote(p.id)} 已在第 ${p.line} 行用过。`,
  }),
  'common.moreProblems': entry<{ n: number }>({
    en: (p) => `… and ${en.count(p.n, 'more problem')}.`,
    zh: (p) => `……另有 ${zh.count(p.n, '处问题')}。`,
  }),
  'common.problem': entry<{ cause: Message; fix?: Message }>({
    en: (p, say) => (p.fix ? `${say(p.cause)} ${say(p.fix)}` : say(p.cause)),
    zh: (p, say) => say(p.cause) + (p.fix ? say(p.fix) : ''),
  }),
} satisfies Catalogue;
