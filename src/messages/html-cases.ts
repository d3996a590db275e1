import type { Message } from '../model/message.ts';
import { thousands } from '../text/numbers.ts';
import { DECISIONS } from './decisions.ts';
import { type Catalogue, entry, type Translator } from './entry.ts';
import { en, type TypedLabel, zh } from './words.ts';

/** What a list of cases is narrowed to. */
export interface ListFacts {
  question?: string;
  label?: TypedLabel;
  decision?: TypedLabel;
  side?: 'before' | 'change';
  show?: Message;
  /** Null for the cases with none. */
  source?: string | null;
  tag?: string;
}

/** The HTML report's lists of cases. Only these entries go into the page's script. */
export const HTML_CASES = {
  ...DECISIONS,
  'html.caseCount': entry<{ n: number }>({ en: (p) => en.count(p.n, 'case'), zh: (p) => zh.count(p.n, '条用例') }),
  'html.labelName': entry<TypedLabel>({ en: en.label, zh: zh.label }),
  'html.case': { en: 'Case', zh: '用例' },
  'html.question': { en: 'Question', zh: '问题' },
  'html.label': { en: 'Label', zh: '标签' },
  'html.baseline': { en: 'Baseline', zh: '基线' },
  'html.today': { en: 'Today', zh: '本次' },
  'html.source': { en: 'Source', zh: '来源' },
  'html.noSource': { en: 'no source', zh: '未注明来源' },
  'html.tag': { en: 'Tag', zh: 'tag' },
  'html.search': { en: 'Search', zh: '搜索' },
  'html.searchHint': { en: 'Text, id, class, note or tag', zh: '正文、id、类别、备注或 tag' },
  'html.show': { en: 'Show', zh: '显示' },
  'html.all': { en: 'All', zh: '全部' },

  'html.show.changed': { en: 'Changed', zh: '有变化' },
  'html.show.firm': { en: 'Changed firmly', zh: '确定的变化' },
  'html.show.broken': { en: 'Broken', zh: '变错' },
  'html.show.fixed': { en: 'Fixed', zh: '修复' },
  'html.show.wobble': { en: 'Wobbles', zh: '抖动' },
  'html.show.moved': { en: 'From one mistake to another', zh: '换了一种错法' },
  'html.show.escalated': { en: 'Now escalated', zh: '改为转人工' },
  'html.show.automated': { en: 'No longer escalated', zh: '不再转人工' },
  'html.show.wrong': { en: 'Wrong today', zh: '本次判错' },
  'html.show.unanswered': { en: 'No answer', zh: '没有回答' },
  'html.show.pinned': { en: 'Pinned', zh: '必过用例' },

  'html.change.broken': { en: 'broken', zh: '变错' },
  'html.change.fixed': { en: 'fixed', zh: '修复' },
  'html.change.wobble': { en: 'wobble', zh: '抖动' },
  'html.change.moved': { en: 'moved', zh: '换了错法' },
  'html.change.escalated': { en: 'escalated', zh: '改为转人工' },
  'html.change.automated': { en: 'automated', zh: '不再转人工' },

  'html.listTitle': entry<ListFacts>({
    en: (p, say) =>
      `${p.question ?? 'All questions'}: ${[
        p.label && `labelled ${en.label(p.label)}`,
        p.decision && `decided ${en.label(p.decision)}`,
        p.side && (p.side === 'before' ? 'in the baseline' : 'on one side only'),
        p.show && say(p.show).toLowerCase(),
        p.source === null ? 'no source' : p.source,
        p.tag !== undefined && `tag ${p.tag}`,
      ]
        .filter(Boolean)
        .join(', ')}`,
    zh: (p, say) =>
      `${p.question ?? '所有问题'}：${[
        p.label && `标签为 ${zh.label(p.label)}`,
        p.decision && `判定为 ${zh.label(p.decision)}`,
        p.side && (p.side === 'before' ? '基线中' : '只在基线或本次出现'),
        p.show && say(p.show),
        p.source === null ? '未注明来源' : p.source && `来源为 ${p.source}`,
        p.tag !== undefined && `tag 为 ${p.tag}`,
      ]
        .filter(Boolean)
        .join('，')}`,
  }),
  'html.cameAndLeft': entry<{ came: number; left: number }>({
    en: (p) => `${thousands(p.came)}\u00a0came, ${thousands(p.left)}\u00a0left`,
    zh: (p) => `进\u00a0${thousands(p.came)} 出\u00a0${thousands(p.left)}`,
  }),
  'html.close': { en: 'Close', zh: '关闭' },
  'html.noMatch': { en: 'No case matches.', zh: '没有符合条件的用例。' },
  'html.pageOf': entry<{ page: number; pages: number }>({
    en: (p) => `Page ${thousands(p.page)} of ${thousands(p.pages)}`,
    zh: (p) => `第 ${thousands(p.page)} / ${thousands(p.pages)} 页`,
  }),
  'html.previousPage': { en: 'Previous', zh: '上一页' },
  'html.nextPage': { en: 'Next', zh: '下一页' },

  'html.line': entry<{ line: number }>({ en: (p) => `line ${p.line}`, zh: (p) => `第 ${p.line} 行` }),
  'html.pinned': { en: 'pinned', zh: '必过' },
  'html.note': entry<{ note: string }>({ en: (p) => `Note: ${p.note}`, zh: (p) => `备注：${p.note}` }),
  'html.showAll': { en: 'Show all', zh: '展开全文' },
  'html.showLess': { en: 'Show less', zh: '收起' },
  'html.noLabel': { en: 'No label.', zh: '尚未标注。' },
  'html.moreQuestions': entry<{ n: number }>({
    en: (p) => en.count(p.n, 'more question'),
    zh: (p) => `另有 ${zh.count(p.n, '个问题')}`,
  }),
  'html.ofQuestion': entry<{ id: string }>({ en: (p) => `${p.id}: `, zh: (p) => `${p.id}：` }),
  'html.wasLabelled': entry<{ label: Message }>({
    en: (p, say) => `was labelled ${say(p.label)}`,
    zh: (p, say) => `原标签：${say(p.label)}`,
  }),
  'html.callAndQuestion': { en: 'Call · question', zh: '第几次调用 · 问题' },
  'html.callAnswers': entry<{ n: number }>({
    en: (p) => `The ${en.count(p.n, 'answer')} behind it`,
    zh: (p) => `背后的 ${zh.count(p.n, '个回答')}`,
  }),
  'html.right': { en: 'right', zh: '判对' },
  'html.wrong': { en: 'wrong', zh: '判错' },
  'html.meanOfAnswers': entry<{ n: number; decision: string }>({
    en: (p) => `mean of ${p.n} answers: ${p.decision}`,
    zh: (p) => `${p.n} 次回答的均值：${p.decision}`,
  }),
  'html.notCompared': { en: 'not compared', zh: '未对比' },
  'html.skipped': { en: 'skipped', zh: '已跳过' },
  'html.noAnswer': { en: 'no answer', zh: '没有回答' },
} satisfies Catalogue;

export type CaseWords = Translator<typeof HTML_CASES>;
