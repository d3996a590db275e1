import type { Message } from '../model/message.ts';
import type { Shortlist } from '../text/lists.ts';
import { fixed, percent } from '../text/numbers.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

/** What one question's figures show, and what to edit. */
export const FINDINGS = {
  'finding.drains': entry<{ label: string; into: string[]; cases: number; size: number }>({
    en: (p) =>
      `${p.label} drains into ${p.into.join(' and ')} (${p.cases} of ${p.size}): the options lack something. Add what those cases say to the description of ${p.label}.`,
    zh: (p) =>
      `${p.label} 的 ${p.size} 条用例中有 ${p.cases} 条落入了 ${p.into.join('、')}，说明选项描述有遗漏。请把这些用例的说法补进 ${p.label} 的描述。`,
  }),
  'finding.confused': entry<{ label: string; rival: string; cases: number; back: number }>({
    en: (p) =>
      `${p.label} and ${p.rival} are confused both ways (${p.cases} and ${p.back}): their descriptions do not tell them apart. Say in each what belongs to the other.`,
    zh: (p) =>
      `${p.label} 和 ${p.rival} 互相混淆（分别有 ${p.cases} 条和 ${p.back} 条），两者的描述区分度不够。请在各自的描述里写明哪些情况归对方。`,
  }),
  'finding.absorbed': entry<{ label: string; rival: string; cases: number; size: number }>({
    en: (p) =>
      `${p.rival} takes ${p.cases} of the ${p.size} ${p.label} cases. Narrow the description of ${p.rival}, or name those cases under ${p.label}.`,
    zh: (p) =>
      `${p.label} 的 ${p.size} 条用例中有 ${p.cases} 条被判成了 ${p.rival}。请收窄 ${p.rival} 的描述，或在 ${p.label} 的描述里点明这类情况。`,
  }),
  'finding.otherWins': entry<{ other: string[]; won: number; labelled: number; isTooOften: boolean }>({
    en: (p) =>
      `${p.other.join(' and ')} won ${percent(p.won, 0)} of decisions, and ${percent(p.labelled, 0)} of cases are labelled so. ${p.isTooOften ? 'Widen the other descriptions, or escalate unsure cases with minConfidence.' : 'Those cases may need an option of their own.'}`,
    zh: (p) =>
      `${percent(p.won, 0)} 的判定落在 ${p.other.join('、')}，而这样标注的用例占 ${percent(p.labelled, 0)}。${p.isTooOften ? '请放宽其余选项的描述，或用 minConfidence 把没把握的用例转人工。' : '这些用例也许值得单设一个选项。'}`,
  }),
  'finding.bias': entry<{ level: string; bias: number; n: number; neighbour: number }>({
    en: (p) =>
      `Level ${p.level} is scored ${fixed(Math.abs(p.bias), 2)} too ${p.bias < 0 ? 'low' : 'high'} on average (${en.count(p.n, 'case')}). Rewrite its description so that it stands apart from level ${p.neighbour}.`,
    zh: (p) =>
      `${p.level} 级的打分平均偏${p.bias < 0 ? '低' : '高'} ${fixed(Math.abs(p.bias), 2)}（${zh.count(p.n, '条用例')}）。请改写它的描述，与 ${p.neighbour} 级拉开区别。`,
  }),
  'finding.missed': entry<{ label: string; missed: number; n: number; advice: Message }>({
    en: (p, say) =>
      `${p.missed} of ${p.n} real ${en.label({ type: 'noul', label: p.label })} cases are missed. ${say(p.advice)}`,
    zh: (p, say) =>
      `实际为${zh.label({ type: 'noul', label: p.label })}的 ${p.n} 条用例中漏判了 ${p.missed} 条。${say(p.advice)}`,
  }),
  'finding.tryThreshold': entry<{ auroc: number }>({
    en: (p) => `The ranking is good (AUROC ${fixed(p.auroc, 2)}), so try another threshold: jevreg tune.`,
    zh: (p) => `排序能力不错（AUROC ${fixed(p.auroc, 2)}），可以用 jevreg tune 换个阈值试试。`,
  }),
  'finding.describeMissed': entry<{ auroc: number; criterion: string }>({
    en: (p) =>
      `No threshold will mend that (AUROC ${fixed(p.auroc, 2)}): describe those cases in criteria.${p.criterion}.`,
    zh: (p) => `调阈值解决不了（AUROC ${fixed(p.auroc, 2)}），请在 criteria.${p.criterion} 里描述这类情况。`,
  }),
  'finding.fewCases': entry<{ n: number }>({
    en: (p) => `With only ${en.count(p.n, 'case')}, the buckets and ECE are mostly noise.`,
    zh: (p) => `只有 ${zh.count(p.n, '条用例')}，分桶和 ECE 基本是噪声。`,
  }),
  'finding.calibration': entry<{ ece: number; chanceEce: number }>({
    en: (p) =>
      `The probabilities are off by ${fixed(p.ece, 2)} on average, where chance explains ${fixed(p.chanceEce, 2)}. Take thresholds from jevreg tune, not at face value.`,
    zh: (p) =>
      `概率平均偏差 ${fixed(p.ece, 2)}，而随机波动只能解释 ${fixed(p.chanceEce, 2)}。阈值请以 jevreg tune 的结果为准，不要按概率的字面值来定。`,
  }),
  'notice.catchAll': entry<{ question: string; taken: Shortlist; passed: Shortlist }>({
    en: (p) =>
      `${p.question}: ${en.list(p.taken)} is taken for the catch-all, and ${en.list(p.passed)} for an ordinary option. The setting \`other\` can say otherwise.`,
    zh: (p) =>
      `${p.question}：${zh.list(p.taken)} 被当作兜底选项，${zh.list(p.passed)} 则是普通选项。如有不符，请配置 \`other\`。`,
  }),
} satisfies Catalogue;
