import type { Code, Message } from '../model/message.ts';
import type { Reason } from '../model/reason.ts';
import type { Shortlist } from '../text/lists.ts';
import { percent, signed } from '../text/numbers.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

const HIDDEN = {
  reasons: { one: 'reason', many: 'reasons', zh: '条原因' },
  edits: { one: 'edit', many: 'edits', zh: '处改动' },
  releases: { one: 'release', many: 'releases', zh: '次发布' },
  classes: { one: 'class', many: 'classes', zh: '个类别' },
  cases: { one: 'case', many: 'cases', zh: '条用例' },
  findings: { one: 'to read', many: 'to read', zh: '条解读' },
};

/** What a short report leaves out. */
export type Hidden = keyof typeof HIDDEN;

type HeadingNames<Codes> = Codes extends `heading.${infer Name}` ? Name : never;
/** What a column of a table in the terminal can be headed with. */
export type HeadingName = HeadingNames<Code>;

const GROUPS: Partial<Record<Reason['kind'], { en: string; zh: string }>> = {
  pinned: { en: ', pinned', zh: '，必过用例' },
  other: { en: ' wins wrongly', zh: '，被误判到此类' },
  wobbles: { en: ', near-ties', zh: '，临界用例' },
};

/** What `check` and `accept` print. */
export const TERMINAL = {
  'terminal.more': entry<{ n: number; what: Hidden }>({
    en: (p) => `… ${p.n} more ${HIDDEN[p.what][p.n === 1 ? 'one' : 'many']} with --verbose`,
    zh: (p) => `… 另有 ${p.n} ${HIDDEN[p.what].zh}，加 --verbose 查看`,
  }),
  'terminal.andMore': entry<{ n: number }>({ en: (p) => `… and ${p.n} more`, zh: (p) => `… 另有 ${p.n} 项` }),
  'terminal.skipped': entry<{ cases: Shortlist }>({
    en: (p) => `Skipped: ${en.list(p.cases)}.`,
    zh: (p) => `已跳过：${zh.list(p.cases)}。`,
  }),
  'terminal.skippedAreListed': entry<{ command: string }>({
    en: (p) => `All are listed by ${p.command}`,
    zh: (p) => `完整列表见 ${p.command}`,
  }),
  'terminal.changedSince': entry<{ release: string; day: string }>({
    en: (p) => `Changed since ${p.release} (${p.day})`,
    zh: (p) => `相对 ${p.release}（${p.day}）的改动`,
  }),
  'terminal.acceptedSince': { en: 'Accepted since then', zh: '此后的发布' },
  'terminal.worse': { en: 'Worse', zh: '劣化的用例' },
  'terminal.wobbles': { en: 'Wobbles', zh: '抖动' },
  'terminal.labelled': entry<{ question: string; label: Message }>({
    en: (p, say) => `${p.question} is ${say(p.label)}`,
    zh: (p, say) => `${p.question} 应为 ${say(p.label)}`,
  }),
  'terminal.worseGroup': entry<{ name: Message; kind: Reason['kind'] }>({
    en: (p, say) => say(p.name) + (GROUPS[p.kind]?.en ?? ''),
    zh: (p, say) => say(p.name) + (GROUPS[p.kind]?.zh ?? ''),
  }),
  'terminal.otherCostChanges': { en: 'other changes in cost', zh: '其他代价变化' },
  'terminal.groupSize': entry<{ n: number; shown: number }>({
    en: (p) => `(${p.n > p.shown ? `${p.shown} of ` : ''}${en.count(p.n, 'case')})`,
    zh: (p) => `共 ${zh.count(p.n, '条用例')}${p.n > p.shown ? `，列出 ${p.shown} 条` : ''}`,
  }),
  'terminal.systematicKey': {
    en: '! is systematic: three or more cases on net.',
    zh: '“!”表示系统性变化：净变化达 3 条用例。',
  },
  'terminal.smallShifts': { en: 'Each is a case or two.', zh: '各类别都只差一两条用例。' },

  'terminal.automatic': entry<{ share: number | null }>({
    en: (p) => `${percent(p.share, 0)} automatic`,
    zh: (p) => `自动处理 ${percent(p.share, 0)}`,
  }),
  'terminal.biasInterval': entry<{ low: number; high: number }>({
    en: (p) => `${signed(p.low)} to ${signed(p.high)}`,
    zh: (p) => `${signed(p.low)} 至 ${signed(p.high)}`,
  }),
  'terminal.tag': entry<{ tag: string }>({ en: (p) => `tag ${p.tag}`, zh: (p) => `tag ${p.tag}` }),
  'terminal.caughtOf': entry<{ caught: number; n: number }>({
    en: (p) => `${p.caught} of ${p.n}`,
    zh: (p) => `${p.caught}/${p.n}`,
  }),
  'terminal.unlistedClasses': entry<{ classes: number; losing: number; whole: number }>({
    en: ({ classes, losing, whole }) => {
      const parts = [losing > 0 && `${losing} more classes lose cases`, whole > 0 && `${whole} lose none`];
      return `Of ${classes} classes, ${parts.filter(Boolean).join(' and ')}.`;
    },
    zh: ({ classes, losing, whole }) => {
      const parts = [losing > 0 && `另有 ${losing} 个存在误判`, whole > 0 && `${whole} 个全部判对`];
      return `共 ${classes} 个类别，${parts.filter(Boolean).join('，')}。`;
    },
  }),

  'heading.question': { en: 'question', zh: '问题' },
  'heading.n': { en: 'n', zh: '条数' },
  'heading.accuracy': { en: 'accuracy', zh: '准确率' },
  'heading.was': { en: 'was', zh: '基线' },
  'heading.eceAndChance': { en: 'ECE (chance)', zh: 'ECE（随机水平）' },
  'heading.ece': { en: 'ECE', zh: 'ECE' },
  'heading.brier': { en: 'Brier', zh: 'Brier' },
  'heading.f1': { en: 'F1', zh: 'F1' },
  'heading.other': { en: 'other', zh: 'other' },
  'heading.interval': { en: '95%', zh: '95%' },
  'heading.cost': { en: 'cost', zh: '代价' },
  'heading.class': { en: 'class', zh: '类别' },
  'heading.precision': { en: 'precision', zh: '精确率' },
  'heading.recall': { en: 'recall', zh: '召回率' },
  'heading.bias': { en: 'bias', zh: '偏差' },
  'heading.noul': { en: 'noul', zh: 'noul' },
  'heading.probability': { en: 'probability', zh: '概率' },
  'heading.mean': { en: 'mean', zh: '均值' },
  'heading.reallyYes': { en: 'really yes', zh: '实际为“是”' },
  'heading.right': { en: 'right', zh: '判对' },
  'heading.sourceOrTag': { en: 'source or tag', zh: '来源或 tag' },
  'heading.trueByDecided': { en: 'true \\ decided', zh: '标签 \\ 判定' },
  'heading.true': { en: 'true', zh: '标签' },
  'heading.caught': { en: 'caught', zh: '召回' },
  'heading.decidedInstead': { en: 'decided instead', zh: '误判为' },
  'heading.lost': { en: 'lost', zh: '劣化' },
  'heading.won': { en: 'won', zh: '改善' },

  'terminal.incompleteNotArchived': {
    en: 'Not archived: an incomplete run cannot be accepted.',
    zh: '未归档：回答不完整，不能发布。',
  },
  'terminal.reasonNeeded': entry<{ needsForce: boolean }>({
    en: (p) => `Not archived: this needs ${p.needsForce ? '--force and ' : ''}--reason, for the changelog.`,
    zh: (p) => `未归档：需要加 ${p.needsForce ? '--force 和 ' : ''}--reason，理由会写入变更记录。`,
  }),
  'terminal.replaceDots': {
    en: 'Write a few words of your own in place of the dots.',
    zh: '请把命令里的 ... 换成你的理由。',
  },
  'terminal.nothingToArchive': entry<{ release: string | null }>({
    en: (p) => `Nothing to archive: ${p.release} already holds this version.`,
    zh: (p) => `无需归档：${p.release} 已是当前版本。`,
  }),
  'terminal.archived': entry<{ release: string | null }>({
    en: (p) => `Archived ${p.release}`,
    zh: (p) => `已归档 ${p.release}`,
  }),
  /** `archived` is the message above, in bold. */
  'terminal.archivedWith': entry<{ archived: string; isFirst: boolean; usage: Message }>({
    en: (p, say) => `${p.archived}${p.isFirst ? ' as the first baseline' : ''} (${say(p.usage)}).`,
    zh: (p, say) => `${p.archived}${p.isFirst ? '，作为首个基线' : ''}（${say(p.usage)}）。`,
  }),
  'terminal.commitBaseline': entry<{ file: string | null }>({
    en: (p) => `Commit ${p.file} with CHANGELOG.md and the rest of the suite.`,
    zh: (p) => `请把 ${p.file} 连同 CHANGELOG.md 和套件的其他文件一起提交。`,
  }),
  'next.seeCases': { en: 'see the cases', zh: '查看具体用例' },
  'next.releaseAnyway': { en: 'release it anyway, on record', zh: '仍然发布，并记录在案' },
  'terminal.notAReport': {
    en: 'assertGreen takes a report: write assertGreen(await check()).',
    zh: 'assertGreen 的参数应是报告：请写成 assertGreen(await check())。',
  },
} satisfies Catalogue;
