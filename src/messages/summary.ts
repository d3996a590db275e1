import type { Message } from '../model/message.ts';
import type { Shortlist } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

export interface Violations {
  hasWrongPin: boolean;
  hasBrokenLimit: boolean;
}

/** How many classes and figures got worse. */
export interface Losses {
  classes: number;
  figures: number;
  costChange: number;
}

const present = (clauses: (string | false)[]): string[] => clauses.filter((clause) => clause !== false);

const english = {
  sentence: (clauses: (string | false)[]): string =>
    `${present(clauses)
      .map((clause, at, all) => (at > 0 && at === all.length - 1 ? `and ${clause}` : clause))
      .join(', ')
      .replace(/^./, (first) => first.toUpperCase())}.`,
  violations: (p: Violations): (string | false)[] => [
    p.hasWrongPin && 'a pinned case is wrong',
    p.hasBrokenLimit && 'a limit is broken',
  ],
  worse: ({ classes, figures }: Losses): string =>
    `${present([classes > 0 && en.count(classes, 'class', 'classes'), figures > 0 && en.count(figures, 'figure')]).join(' and ')} got worse`,
  cost: (change: number): string =>
    change === 0 ? 'the cost is level' : `the cost ${change > 0 ? 'rose' : 'fell'} by ${round(Math.abs(change))}`,
};

const chinese: typeof english = {
  sentence: (clauses) => `${present(clauses).join('，')}。`,
  violations: (p) => [p.hasWrongPin && '有必过用例判错', p.hasBrokenLimit && '有指标突破红线'],
  worse: ({ classes, figures }) =>
    `${present([classes > 0 && zh.count(classes, '个类别'), figures > 0 && zh.count(figures, '项指标')]).join('和 ')}劣化`,
  cost: (change) => (change === 0 ? '代价持平' : `代价${change > 0 ? '上升' : '下降'} ${round(Math.abs(change))}`),
};

type Red = Violations & Losses & { hasCostRisen: boolean };

function red(p: Red, clauses: typeof english): string {
  const isWorse = p.classes + p.figures > 0;
  return clauses.sentence([
    ...clauses.violations(p),
    isWorse && clauses.worse(p),
    (isWorse || p.hasCostRisen) && clauses.cost(p.costChange),
  ]);
}

/** The verdict in a sentence. */
export const SUMMARY = {
  'summary.incomplete': {
    en: 'The run cannot be judged, because answers are missing.',
    zh: '有回答缺失，无法给出结论。',
  },
  'summary.noBaseline': entry<Violations>({
    en: (p) => english.sentence(['there is no release to compare with yet', ...english.violations(p)]),
    zh: (p) => chinese.sentence(['还没有可供对比的发布', ...chinese.violations(p)]),
  }),
  'summary.red': entry<Red>({ en: (p) => red(p, english), zh: (p) => red(p, chinese) }),
  'summary.tradeoff': entry<Losses>({
    en: (p) => `${english.worse(p)}, but ${english.cost(p.costChange)}. A person has to decide.`,
    zh: (p) => `${chinese.worse(p)}，但${chinese.cost(p.costChange)}，需要人来权衡。`,
  }),
  'summary.review': entry<{ hasBroken: boolean }>({
    en: (p) => `${p.hasBroken ? 'No class' : 'Nothing measured'} got worse, but the gate cannot vouch for this change.`,
    zh: (p) => `${p.hasBroken ? '没有类别' : '测到的都没有'}劣化，但门禁无法为这次变更担保。`,
  }),
  'summary.improved': entry<{ classes: number; costChange: number; hasBroken: boolean }>({
    en: (p) =>
      english.sentence([
        `${p.hasBroken ? 'no class' : 'nothing'} got worse`,
        `${en.count(p.classes, 'class', 'classes')} improved`,
        english.cost(p.costChange),
      ]),
    zh: (p) =>
      chinese.sentence([
        p.hasBroken ? '没有类别劣化' : '没有劣化',
        `${zh.count(p.classes, '个类别')}有改善`,
        chinese.cost(p.costChange),
      ]),
  }),
  'summary.forgiven': entry<{ classes: number; costChange: number }>({
    en: (p) =>
      p.classes > 0
        ? `\`tolerance\` forgave a loss in ${en.count(p.classes, 'class', 'classes')}, and ${english.cost(p.costChange)}.`
        : `\`tolerance\` forgave that ${english.cost(p.costChange)}.`,
    zh: (p) =>
      p.classes > 0
        ? `${zh.count(p.classes, '个类别')}有损失，但在 \`tolerance\` 之内，${chinese.cost(p.costChange)}。`
        : `${chinese.cost(p.costChange)}，但在 \`tolerance\` 之内。`,
  }),
  'summary.alsoForgiven': entry<{ classes: number }>({
    en: (p) => `\`tolerance\` forgave this step's loss in ${en.count(p.classes, 'class', 'classes')}.`,
    zh: (p) => `这一步有 ${zh.count(p.classes, '个类别')}的损失在 \`tolerance\` 之内。`,
  }),
  'summary.counts': entry<{ broken: number; fixed: number; wobbles: number }>({
    en: (p) => {
      const aside = p.wobbles === 0 ? '' : `; ${en.count(p.wobbles, 'wobble was', 'wobbles were')} set aside`;
      return `${en.count(p.broken, 'case')} broke and ${en.count(p.fixed, 'was', 'were')} fixed${aside}.`;
    },
    zh: (p) =>
      `${zh.count(p.broken, '条用例')}变错，${zh.count(p.fixed, '条')}修复${p.wobbles === 0 ? '' : `；另有 ${zh.count(p.wobbles, '处抖动')}不计`}。`,
  }),
  'summary.rollback': entry<{ release: string }>({
    en: (p) => `This is a rollback to ${p.release}.`,
    zh: (p) => `这是回滚到 ${p.release}。`,
  }),
  'summary.checkLabels': entry<{ options: Shortlist; cases: Shortlist }>({
    en: (p) =>
      `Check these labels: ${en.list(p.cases)}. They are older than the new ${p.options.total === 1 ? 'option' : 'options'} that took them (${en.list(p.options)}).`,
    zh: (p) =>
      `请先核对这些用例的标签：${zh.list(p.cases)}。它们被判给了新选项（${zh.list(p.options)}），而标注时还没有这个选项。`,
  }),
  'summary.sentences': entry<{ sentences: Message[] }>({
    en: (p, say) => p.sentences.map(say).join(' '),
    zh: (p, say) => p.sentences.map(say).join(''),
  }),
  'summary.noClassWorse': { en: 'No class got worse.', zh: '没有类别劣化。' },
  'summary.nothingWorse': { en: 'Nothing got worse.', zh: '没有劣化。' },
  'summary.nothingEdited': { en: 'Nothing was edited, and nothing got worse.', zh: '没有改动，也没有劣化。' },
} satisfies Catalogue;
