import type { Message } from '../model/message.ts';
import { quote } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

/** What can be wrong with an answer or a label. The `answer` entries are clauses that end another sentence. */
export const MODEL = {
  'answer.missing': { en: 'it is missing', zh: '缺少这个回答' },
  'answer.notAnObject': { en: 'it is not an object', zh: '它不是一个对象' },
  'answer.otherType': entry<{ type: string }>({
    en: (p) => `it is not of type ${p.type}`,
    zh: (p) => `它的类型不是 ${p.type}`,
  }),
  'answer.noProbabilities': { en: 'it has no probabilities', zh: '没有给出概率' },
  'answer.unknownOption': entry<{ option: string }>({
    en: (p) => `it gives a probability to ${quote(p.option)}, which is not an option`,
    zh: (p) => `给出了 ${quote(p.option)} 的概率，但并没有这个选项`,
  }),
  'answer.badProbability': entry<{ option: string }>({
    en: (p) => `the probability of ${quote(p.option)} is not a number from 0 to 1`,
    zh: (p) => `${quote(p.option)} 的概率不是 0 到 1 之间的数`,
  }),
  'answer.badSum': entry<{ sum: number }>({
    en: (p) => `its probabilities add up to ${p.sum.toFixed(2)}`,
    zh: (p) => `各项概率之和是 ${p.sum.toFixed(2)}`,
  }),
  'answer.badNoul': { en: '`noul` is not a number from 0 to 1', zh: '`noul` 不是 0 到 1 之间的数' },
  'answer.badChoice': { en: '`choice` is not one of the options', zh: '`choice` 不在选项之中' },
  'answer.notANumber': entry<{ field: string }>({
    en: (p) => `\`${p.field}\` is not a number`,
    zh: (p) => `\`${p.field}\` 不是数字`,
  }),
  'answer.contradiction': entry<{ field: string }>({
    en: (p) => `\`${p.field}\` contradicts the probabilities`,
    zh: (p) => `\`${p.field}\` 与概率相矛盾`,
  }),

  'label.unknown': entry<{ typed: string; question: string }>({
    en: (p) => `${quote(p.typed)} is not a label of ${quote(p.question)}.`,
    zh: (p) => `${quote(p.typed)} 不是问题 ${quote(p.question)} 的标签。`,
  }),
  'label.blank': {
    en: 'To leave the question unlabelled, remove the key or write null.',
    zh: '不想标注这个问题的话，请删掉这个键，或写 null。',
  },
  'label.useYesOrNo': {
    en: 'Use 1 or 0 (or true/false, yes/no, 是/否).',
    zh: '请写 1 或 0（是/否、true/false、yes/no 也可以）。',
  },
  'label.useLevel': entry<{ highest: number }>({
    en: (p) => `Use a level from 0 to ${p.highest}.`,
    zh: (p) => `请写 0 到 ${p.highest} 之间的等级。`,
  }),
  'label.countedFromOne': entry<{ question: string; levels: number }>({
    en: (p) => `The labels of ${quote(p.question)} look counted from 1: they reach ${p.levels} and none is 0.`,
    zh: (p) => `${quote(p.question)} 的标签像是从 1 开始数的：最大到了 ${p.levels}，却没有一个是 0。`,
  }),
  'label.subtractOne': entry<{ highest: number }>({
    en: (p) => `Levels count from 0 to ${p.highest}, as the API counts; subtract 1 from each.`,
    zh: (p) => `等级和 API 一致，从 0 数到 ${p.highest}；请把每个标签减 1。`,
  }),
  'label.testsNothing': entry<{ typed: string; question: string }>({
    en: (p) => `The label ${p.typed} makes every answer to ${quote(p.question)} right, or none, so it tests nothing.`,
    zh: (p) => `标签 ${p.typed} 让 ${quote(p.question)} 的回答要么全对、要么全错，起不到测试作用。`,
  }),
  'label.forms': {
    en: 'Write one option, a list of those that are right, or {"not": "OPTION"}.',
    zh: '请写一个选项、由所有正确选项组成的数组，或 {"not": "选项"}。',
  },
  'label.useValue': { en: 'Write text, a number, true, false or null.', zh: '请写文本、数字、true、false 或 null。' },
  'label.useMembers': {
    en: 'Write a list of its members, or [] for none.',
    zh: '请用数组列出它的成员，没有成员就写 []。',
  },
  'label.orRename': entry<{ advice: Message }>({
    en: (p, say) => `${say(p.advice)} If the option was renamed, use jevreg relabel --rename QUESTION:OLD=NEW.`,
    zh: (p, say) => `${say(p.advice)}如果是选项改了名，请用 jevreg relabel --rename 问题:旧名=新名。`,
  }),
  'label.onMoreLines': entry<{ cause: Message; n: number }>({
    en: (p, say) => `${say(p.cause)} It is on ${en.count(p.n, 'more line')}, from this one on.`,
    zh: (p, say) => `${say(p.cause)}从这一行起，还有 ${zh.count(p.n, '行')}是同样的问题。`,
  }),
} satisfies Catalogue;
