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
  'summary.review': {
    en: 'Nothing measured got worse, but the gate cannot vouch for this edit.',
    zh: '测到的都没有劣化，但门禁无法为这次改动担保。',
  },
  'summary.improved': entry<{ classes: number; costChange: number }>({
    en: (p) =>
      english.sentence([
        'nothing got worse',
        `${en.count(p.classes, 'class', 'classes')} improved`,
        english.cost(p.costChange),
      ]),
    zh: (p) => chinese.sentence(['没有劣化', `${zh.count(p.classes, '个类别')}有改善`, chinese.cost(p.costChange)]),
  }),
  'summary.nothingWorse': { en: 'Nothing got worse.', zh: '没有劣化。' },
  'summary.nothingEdited': { en: 'Nothing was edited, and nothing got worse.', zh: '没有改动，也没有劣化。' },
} satisfies Catalogue;
