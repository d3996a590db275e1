import type { Shortlist } from '../text/lists.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

/** What `jevreg label` says in the terminal and from its server. The page's own words are in label-page.ts. */
export const LABEL = {
  'labelling.address': entry<{ url: string }>({ en: (p) => `Label at ${p.url}`, zh: (p) => `标注页面：${p.url}` }),
  'labelling.counts': entry<{ waiting: number; cases: number; suspect: number }>({
    en: (p) =>
      `${en.count(p.waiting, 'case')} to label, ${en.count(p.cases, 'case')} in the set, ${p.suspect} with a suspect label.`,
    zh: (p) =>
      `${zh.count(p.waiting, '条用例')}待标注；回归集共 ${zh.count(p.cases, '条')}，其中 ${zh.count(p.suspect, '条')}标签可疑。`,
  }),
  'labelling.unchecked': entry<{ cases: number }>({
    en: (p) => `Review cannot judge ${en.count(p.cases, 'case')}, which no baseline has answered as asked today.`,
    zh: (p) => `有 ${zh.count(p.cases, '条用例')}无法复核：基线中没有它们按当前问法得到的回答。`,
  }),
  'labelling.howToStop': {
    en: 'Every choice is saved as you make it. Press Ctrl+C to stop.',
    zh: '每次选择都会立即保存。按 Ctrl+C 退出。',
  },
  'labelling.casesRemoved': entry<{ ids: Shortlist }>({
    en: (p) => `Something else removed ${en.count(p.ids.total, 'case')} that you had just labelled: ${en.list(p.ids)}.`,
    zh: (p) => `你刚标注的 ${zh.count(p.ids.total, '条用例')}被其他程序删除了：${zh.list(p.ids)}。`,
  }),
  'labelling.copyLinesBack': entry<{ file: string }>({
    en: (p) => `If that was not meant, copy the lines back from ${p.file}.`,
    zh: (p) => `如果是误删，请从 ${p.file} 把这些行复制回来。`,
  }),
  'labelling.portInUse': entry<{ port: number }>({
    en: (p) => `Port ${p.port} is in use.`,
    zh: (p) => `端口 ${p.port} 已被占用。`,
  }),
  'labelling.portRefused': entry<{ port: number }>({
    en: (p) => `Port ${p.port} cannot be opened.`,
    zh: (p) => `无法监听端口 ${p.port}。`,
  }),
  'labelling.nameAnotherPort': { en: 'Name another, or leave --port out.', zh: '请换一个端口，或去掉 --port。' },
  'labelling.onlyOwnPage': {
    en: 'jevreg label answers only its own page, on this machine.',
    zh: 'jevreg label 只响应本机上它自己的页面。',
  },
  'labelling.needsToken': {
    en: 'Open the whole address that jevreg label printed. It has a token, which is new at every start.',
    zh: '请打开 jevreg label 输出的完整地址。地址中带有令牌，每次启动都会更换。',
  },
  'labelling.tooLarge': { en: 'This is over the limit for one line.', zh: '内容超过了单行的大小上限。' },
  'labelling.sendJson': { en: 'Send JSON.', zh: '请发送 JSON。' },
  'labelling.unknownAction': { en: 'This is no action.', zh: '无法识别这个操作。' },
} satisfies Catalogue;
