import type { Message } from '../model/message.ts';
import type { QuestionType } from '../model/question.ts';
import { percent, thousands } from '../text/numbers.ts';
import { quote } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

/** A case, and an earlier one that is like it. */
export interface Twins {
  id: string;
  other: string;
  line: number;
}

export interface TypedQuestion {
  question: string;
  type: QuestionType;
}

const enTwin = (p: Twins): string => `${quote(p.other)} on line ${p.line}`;
const zhTwin = (p: Twins): string => `第 ${p.line} 行的 ${quote(p.other)}`;

export const LINT = {
  'lint.unknownRule': entry<{ rule: string }>({
    en: (p) => `There is no rule ${quote(p.rule)}.`,
    zh: (p) => `没有名为 ${quote(p.rule)} 的规则。`,
  }),
  'lint.severity.error': { en: 'error', zh: '错误' },
  'lint.severity.warning': { en: 'warning', zh: '警告' },
  'lint.moreInJson': entry<{ n: number }>({
    en: (p) => `… and ${thousands(p.n)} more; --json lists them all.`,
    zh: (p) => `……另有 ${zh.count(p.n, '项')}，加 --json 可查看全部。`,
  }),
  'lint.summary': entry<{ cases: number; errors: number; warnings: number }>({
    en: (p) => `${en.count(p.cases, 'case')}: ${en.count(p.errors, 'error')}, ${en.count(p.warnings, 'warning')}.`,
    zh: (p) => `${zh.count(p.cases, '条用例')}：${zh.count(p.errors, '个错误')}，${zh.count(p.warnings, '个警告')}。`,
  }),

  'lint.tooFewCases': entry<{ n: number }>({
    en: (p) => `The gate has ${en.count(p.n, 'case')} to judge. Under 50, its figures are noise.`,
    zh: (p) => `门禁可用的用例只有 ${zh.count(p.n, '条')}。不足 50 条时，各项指标只是噪声。`,
  }),
  'lint.smallSet': entry<{ n: number }>({
    en: (p) => `The gate has ${en.count(p.n, 'case')} to judge. Under 100, a whole class can break unseen.`,
    zh: (p) => `门禁可用的用例只有 ${zh.count(p.n, '条')}。不足 100 条时，整个类别变错也可能发现不了。`,
  }),
  'lint.largeSet': entry<{ n: number }>({
    en: (p) =>
      `The gate has ${en.count(p.n, 'case')} to judge, far over 500. Few teams keep so many labels right, and each check takes longer.`,
    zh: (p) => `门禁要检查 ${zh.count(p.n, '条用例')}，远超 500 条。这么多标签很难一直保持正确，每次检查也更慢。`,
  }),
  'lint.labelInbox': entry<{ n: number }>({
    en: (p) => `Aim for 100 to 500. \`jevreg label\` opens the ${en.count(p.n, 'case')} in the inbox.`,
    zh: (p) => `建议保持 100 到 500 条。待标注队列里还有 ${zh.count(p.n, '条')}，可用 \`jevreg label\` 标注。`,
  }),
  'lint.getMoreCases': {
    en: 'Aim for 100 to 500: `jevreg sample LOG` draws more, and `jevreg import FILE` reads a spreadsheet.',
    zh: '建议保持 100 到 500 条：用 `jevreg sample LOG` 从日志抽样，或用 `jevreg import FILE` 导入表格。',
  },
  'lint.thinOut': {
    en: 'Thin out the largest classes; keep pinned and hard cases.',
    zh: '请精简用例最多的类别，保留必过用例和难例。',
  },
  'lint.unlabelledCase': entry<{ id: string }>({
    en: (p) => `${quote(p.id)} has no label, so it tests nothing.`,
    zh: (p) => `${quote(p.id)} 没有标签，什么也测不了。`,
  }),
  'lint.labelOrRemove': { en: 'Label it, or remove it.', zh: '请标注或删除。' },

  'lint.noSource': entry<{ n: number; of: number }>({
    en: (p) => `${thousands(p.n)} of ${en.count(p.of, 'case')} have no "source", so the mix is not known.`,
    zh: (p) => `${zh.count(p.of, '条用例')}中有 ${zh.count(p.n, '条')}没有 "source"，无法得知来源配比。`,
  }),
  'lint.giveSources': entry<{ sources: string[] }>({
    en: (p) => `Give each case a source: ${p.sources.join(', ')}.`,
    zh: (p) => `请给每条用例写上来源：${p.sources.join('、')}。`,
  }),
  'lint.offMix': entry<{ source: string; share: number; aim: number }>({
    en: (p) => `${percent(p.share, 0)} of the cases with a source are ${p.source}; the aim is ${percent(p.aim, 0)}.`,
    zh: (p) => `写明来源的用例中，${p.source} 占 ${percent(p.share, 0)}，目标是 ${percent(p.aim, 0)}。`,
  }),
  'lint.getMore.shadow': {
    en: 'Only shadow cases stand for production: draw more with `jevreg sample LOG`.',
    zh: '只有 shadow 用例能代表线上流量，请用 `jevreg sample LOG` 多抽一些。',
  },
  'lint.getMore.disagreement': {
    en: 'Log `actual`, or pass --actual, so that `jevreg sample` can find disagreements.',
    zh: '请在日志里记录 `actual`，或传入 --actual，`jevreg sample` 才能找出分歧样本。',
  },
  'lint.getMore.hard': {
    en: 'Put complaints and other bad cases in with `jevreg add`.',
    zh: '请用 `jevreg add` 把投诉和其他难例加进来。',
  },
  'lint.getMore.constructed': {
    en: 'Write the cases that traffic lacks, in `jevreg label`.',
    zh: '请在 `jevreg label` 里编写构造例，补上流量里没有的情况。',
  },
  'lint.thinOutSource': entry<{ source: string }>({
    en: (p) => `Add cases from the other sources, or thin out the ${p.source} ones.`,
    zh: (p) => `请补充其他来源的用例，或精简 ${p.source} 用例。`,
  }),

  'lint.unlabelledQuestion': entry<{ question: string }>({
    en: (p) => `No case is labelled for ${quote(p.question)}, so any edit to it would pass.`,
    zh: (p) => `没有用例标注过问题 ${quote(p.question)}，对它的任何改动都会通过。`,
  }),
  'lint.fillInColumn': {
    en: 'Fill in its column of `jevreg export`, and import it.',
    zh: '请用 `jevreg export` 导出，填好这一列后再导入。',
  },
  'lint.emptyClasses': entry<TypedQuestion & { labels: string[] }>({
    en: ({ question, type, labels }) =>
      `${quote(question)} has no case of: ${labels.map((label) => en.label({ type, label })).join(', ')}.`,
    zh: ({ question, type, labels }) =>
      `${quote(question)} 的这些类别没有用例：${labels.map((label) => zh.label({ type, label })).join('、')}。`,
  }),
  'lint.thinClasses': entry<TypedQuestion & { classes: { label: string; n: number }[] }>({
    en: ({ question, type, classes }) =>
      `${quote(question)} has few cases of: ${classes.map(({ label, n }) => `${en.label({ type, label })} (${n})`).join(', ')}.`,
    zh: ({ question, type, classes }) =>
      `${quote(question)} 的这些类别用例太少：${classes.map(({ label, n }) => `${zh.label({ type, label })}（${n} 条）`).join('、')}。`,
  }),
  'lint.fillClasses': entry<{ fewest: number }>({
    en: (p) => `Give each class ${p.fewest} cases or more. Where traffic has none, write them in \`jevreg label\`.`,
    zh: (p) => `每个类别至少要有 ${p.fewest} 条用例。流量里没有的，可在 \`jevreg label\` 里编写。`,
  }),
  'lint.unprotectedClass': entry<TypedQuestion & { label: string; n: number }>({
    en: (p) =>
      `The baseline gets no case of ${en.label(p)} in ${quote(p.question)} right (it has ${en.count(p.n, 'case')}), so the gate cannot see it get worse.`,
    zh: (p) =>
      `${quote(p.question)} 的类别 ${zh.label(p)}（共 ${zh.count(p.n, '条用例')}）在基线里一条也没答对，门禁发现不了它的劣化。`,
  }),
  'lint.protectClass': {
    en: 'Check those labels, reword the description or add plainer cases, then `jevreg accept`.',
    zh: '请核对这些标签、改写选项描述或补充更典型的用例，然后运行 `jevreg accept`。',
  },

  'lint.duplicate': entry<Twins>({
    en: (p) => `${quote(p.id)} has the same state as ${enTwin(p)}.`,
    zh: (p) => `${quote(p.id)} 与${zhTwin(p)} 有相同的 state。`,
  }),
  'lint.keepOneDuplicate': {
    en: 'Keep one, or each of its mistakes counts twice.',
    zh: '请只保留一条，否则它每错一次都会算两次。',
  },
  'lint.conflictingLabels': entry<Twins & TypedQuestion & { here: string; there: string }>({
    en: ({ type, ...p }) =>
      `${quote(p.id)} has the same state as ${enTwin(p)}, but ${quote(p.question)} is ${en.label({ type, label: p.here })} here and ${en.label({ type, label: p.there })} there.`,
    zh: ({ type, ...p }) =>
      `${quote(p.id)} 与${zhTwin(p)} 有相同的 state，但 ${quote(p.question)} 的标签不同：前者是 ${zh.label({ type, label: p.here })}，后者是 ${zh.label({ type, label: p.there })}。`,
  }),
  'lint.decideLabel': {
    en: 'No model can get both right. Decide, and keep one.',
    zh: '任何模型都不可能两条都答对。请确定哪个正确，只保留一条。',
  },
  'lint.nearDuplicate': entry<Twins>({
    en: (p) => `${quote(p.id)} differs from ${enTwin(p)} only in digits or personal details, and has the same labels.`,
    zh: (p) => `${quote(p.id)} 与${zhTwin(p)} 只有数字或个人信息不同，标签也一样。`,
  }),
  'lint.keepOneUnlessDigits': {
    en: 'Keep one, unless the digits matter.',
    zh: '除非这些数字会影响判定，否则请只保留一条。',
  },
  'lint.personalDetails': entry<{ id: string; kinds: Message }>({
    en: (p, say) => `${quote(p.id)} holds unmasked details: ${say(p.kinds)}.`,
    zh: (p, say) => `${quote(p.id)} 含有未脱敏的信息：${say(p.kinds)}。`,
  }),
  'lint.replaceDetails': {
    en: 'Replace them before you commit. If they are made up or public, add --allow personal-details.',
    zh: '请在提交前替换掉。如果是虚构的或公开的，请加上 --allow personal-details。',
  },

  'lint.reshape': {
    en: 'Give it the fields that production sends. If it has them, add --allow odd-shape.',
    zh: '请改成线上实际发送的字段。如果本来就是这样，请加上 --allow odd-shape。',
  },
  'lint.labelOutput': {
    en: 'Label it with `jevreg label`, or derive it from the labelled questions with `jevreg relabel --outputs`.',
    zh: '请用 `jevreg label` 标注，或用 `jevreg relabel --outputs` 由已标注的问题推出。',
  },

  'lint.caseInWording': entry<{ path: string; id: string; line: number; text: string }>({
    en: (p) => `${p.path} holds text from the case ${quote(p.id)} (line ${p.line}): ${quote(p.text)}.`,
    zh: (p) => `${p.path} 里含有用例 ${quote(p.id)}（第 ${p.line} 行）的原文：${quote(p.text)}。`,
  }),
  'lint.reword': {
    en: 'A case that the question quotes proves nothing. Describe the kind of case in other words, or replace the case.',
    zh: '用例被抄进问题里，答对了也说明不了什么。请换种说法描述这类情况，或换掉这条用例。',
  },
  'lint.noOther': entry<{ question: string }>({
    en: (p) => `${quote(p.question)} has no \`other\` option, so a case that fits nothing is forced into a real class.`,
    zh: (p) => `${quote(p.question)} 没有 \`other\` 选项，哪类都不属于的用例会被硬分进某个类别。`,
  }),
  'lint.addOther': {
    en: 'Add one, or name the catch-all under questions.ID.other in the settings.',
    zh: '请添加一个，或在配置的 questions.ID.other 里指明兜底选项。',
  },
  'lint.unpinnedModel': entry<{ model: string }>({
    en: (p) => `The model ${quote(p.model)} is not a version, so its answers can change with no edit of yours.`,
    zh: (p) => `模型 ${quote(p.model)} 不是固定版本，即使你没有任何改动，它的回答也可能变化。`,
  }),
  'lint.pinModel': entry<{ model: string }>({
    en: (p) => `Set model to ${p.model}, here and in production.`,
    zh: (p) => `请把这里和线上的 model 都设为 ${p.model}。`,
  }),
  'lint.pinReportedModel': {
    en: 'Set model to the version that `jevreg check` reports, here and in production.',
    zh: '请把这里和线上的 model 都设为 `jevreg check` 报告的模型版本。',
  },
} satisfies Catalogue;
