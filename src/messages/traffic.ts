import { type Catalogue, entry } from './entry.ts';

/** What `replay` and `canary` both say. */
export const TRAFFIC = {
  'traffic.moves': { en: 'Moves between classes', zh: '类别之间的流向' },
  'traffic.from': { en: 'From', zh: '从' },
  'traffic.to': { en: 'To', zh: '到' },
  'traffic.calls': { en: 'Calls', zh: '调用数' },
  'traffic.largestMoves': entry<{ shown: number; total: number }>({
    en: (p) => `The largest ${p.shown} of ${p.total} moves.`,
    zh: (p) => `共 ${p.total} 种流向，图中是最大的 ${p.shown} 种。`,
  }),
  'traffic.cut': { en: 'The rest is in the HTML report and in --json.', zh: '其余内容见 HTML 报告和 --json。' },
} satisfies Catalogue;
