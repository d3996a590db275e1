import type { Message } from '../model/message.ts';
import { fixed, signed, thousands } from '../text/numbers.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, type TypedLabel, zh } from './words.ts';

const price = (dollars: number): string => `$${dollars.toFixed(dollars < 1 ? 4 : 2)}`;

/** What the terminal, Markdown, JUnit and HTML reports share. */
export const PHRASES = {
  /** For a renderer that has already put both parts into words. */
  'phrase.titled': entry<{ title: string; text: string }>({
    en: (p) => `${p.title}: ${p.text}`,
    zh: (p) => `${p.title}：${p.text}`,
  }),
  'phrase.withAside': entry<{ text: string; aside: string }>({
    en: (p) => `${p.text} (${p.aside})`,
    zh: (p) => `${p.text}（${p.aside}）`,
  }),
  'phrase.sentences': entry<{ sentences: string[] }>({
    en: (p) => p.sentences.join(' '),
    zh: (p) => p.sentences.join(''),
  }),
  'phrase.series': entry<{ items: string[] }>({ en: (p) => p.items.join(', '), zh: (p) => p.items.join('，') }),
  'phrase.cases': entry<{ n: number }>({ en: (p) => en.count(p.n, 'case'), zh: (p) => zh.count(p.n, '条用例') }),
  'phrase.baseline': entry<{ release: string; day: string }>({
    en: (p) => `baseline ${p.release} (${p.day})`,
    zh: (p) => `基线 ${p.release}（${p.day}）`,
  }),
  'phrase.noAnswer': { en: 'no answer', zh: '无回答' },
  'phrase.decision': entry<TypedLabel & { probability: number; escalated: boolean }>({
    en: (p) => `${en.label(p)} ${fixed(p.probability, 2)}${p.escalated ? ' (escalated)' : ''}`,
    zh: (p) => `${zh.label(p)} ${fixed(p.probability, 2)}${p.escalated ? '（转人工）' : ''}`,
  }),
  'phrase.move': entry<{ before: Message; after: Message }>({
    en: (p, say) => `${say(p.before)} → ${say(p.after)}`,
    zh: (p, say) => `${say(p.before)} → ${say(p.after)}`,
  }),
  'phrase.caseText': entry<{ text: string; note: string | null }>({
    en: (p) => (p.note ? `${p.text} (note: ${p.note})` : p.text),
    zh: (p) => (p.note ? `${p.text}（备注：${p.note}）` : p.text),
  }),
  'phrase.caseRow': entry<TypedLabel & { question: string; move: Message; text: Message }>({
    en: (p, say) => `${p.question} is ${en.label(p)}; decided ${say(p.move)}: ${say(p.text)}`,
    zh: (p, say) => `${p.question} 的标签：${zh.label(p)}；判定：${say(p.move)}；内容：${say(p.text)}`,
  }),
  'phrase.levelMeaning': entry<{ label: string; name?: string; description: string }>({
    en: (p) => `level ${p.label}${p.name ? ` is ${p.name}` : ''}: ${p.description}`,
    zh: (p) => `${p.label} 级${p.name ? `（${p.name}）` : ''}：${p.description}`,
  }),
  'phrase.noSource': { en: 'no source', zh: '未注明来源' },
  /** A sentence without its full stop. */
  'phrase.netCost': entry<{ costChange: number; bySource: { source: string | null; costChange: number }[] }>({
    en: (p) => {
      const parts = p.bySource.map(({ source, costChange }) => `${source ?? 'no source'} ${signed(costChange)}`);
      const sources = parts.length > 0 ? ` (${parts.join(', ')}; only shadow cases stand for production)` : '';
      return `Net cost ${signed(p.costChange)}${sources}`;
    },
    zh: (p) => {
      const parts = p.bySource.map(({ source, costChange }) => `${source ?? '未注明来源'} ${signed(costChange)}`);
      const sources = parts.length > 0 ? `（${parts.join('，')}；只有 shadow 用例能代表线上）` : '';
      return `净代价 ${signed(p.costChange)}${sources}`;
    },
  }),
  'phrase.fullStop': entry<{ clause: Message }>({
    en: (p, say) => `${say(p.clause)}.`,
    zh: (p, say) => `${say(p.clause)}。`,
  }),
  'phrase.usage': entry<{ requests: number; tokens: number; dollars: number }>({
    en: ({ requests, tokens, dollars }) =>
      en.count(requests, 'request') +
      (tokens > 0 || dollars > 0 ? `, ${thousands(tokens)} tokens, ${price(dollars)}` : ''),
    zh: ({ requests, tokens, dollars }) =>
      zh.count(requests, '次请求') +
      (tokens > 0 || dollars > 0 ? `，${thousands(tokens)} token，${price(dollars)}` : ''),
  }),
  'phrase.lostAndWon': { en: 'Lost and won', zh: '劣化与改善' },
  'phrase.figures': { en: 'Figures', zh: '指标' },
  'phrase.fixed': { en: 'Fixed', zh: '修复' },

  'next.heading': { en: 'Next', zh: '下一步' },
  'next.setModel': entry<{ model: string }>({
    en: (p) => `after setting model: ${p.model}, to release it`,
    zh: (p) => `要发布它，先在配置里写上 model: ${p.model}`,
  }),
  'next.checkLatest': { en: 'judge against the latest release', zh: '与最近一次发布对比' },
  'next.why': { en: 'find the edit that did it', zh: '定位是哪处改动造成的' },
  'next.askMissing': { en: 'asks only for what is missing', zh: '只补问缺失的回答' },
  'next.completeAnswers': { en: 'once the answers are whole', zh: '补齐回答后再运行' },
  'next.archiveFailing': { en: 'archive it with its failures', zh: '连同未通过的检查一起归档' },
  'next.firstBaseline': { en: 'make this the first baseline', zh: '存为首个基线' },
  'next.afterRollback': { en: 'after a fix or a rollback', zh: '修正或回滚后再运行' },
  'next.afterFix': { en: 'after a fix', zh: '修正后再运行' },
  'next.recordTradeoff': { en: 'put the trade-off on record', zh: '把这次取舍记录在案' },
  'next.vouch': { en: 'vouch for it yourself', zh: '人工确认后发布' },
  'next.archive': { en: 'archive this release', zh: '归档这次发布' },
} satisfies Catalogue;
