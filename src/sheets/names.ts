import { fold } from '../text/strings.ts';

export const STATE_PREFIX = 'state.';
export const LABEL_PREFIX = 'labels.';
/** Ends the name of a column whose cells are JSON. */
export const JSON_SUFFIX = ' (JSON)';

/** The column in which an export says what each row was. */
export const STAMP = 'jevreg_export';

export const FIELDS = ['id', 'note', 'source', 'tags', 'pinned', 'skip', STAMP] as const;
export type CaseField = (typeof FIELDS)[number];

/** `Is Urgent`, `is-urgent` and `isUrgent` all name `is_urgent`. */
export function loosely(name: string): string {
  return fold(name).replace(/[\s_\-?\u200b\ufeff]+/g, '');
}

const listed = (names: string): string[] => names.split(' ');

/** Loosely spelt, the surest first. */
export const FIELD_NAMES: Record<CaseField, string[]> = {
  id: listed('id caseid ticketid 编号 編號 用例id 工单号 工单id'),
  note: listed('note notes remark remarks memo 备注 備註 備考 メモ'),
  source: ['source'],
  tags: listed('tags tag'),
  pinned: listed('pinned pin'),
  skip: ['skip'],
  [STAMP]: [loosely(STAMP)],
};

export const TEXT_NAMES = listed(
  'text message ticket input content body subject title description query utterance sentence prompt ' +
    '文本 内容 內容 正文 标题 標題 消息 工单 工单内容 问题 问题描述 输入 本文 件名',
);

export const LABEL_NAMES = listed('label labels category class intent expected gold target 标签 標籤 类别 分类 ラベル');

/** Columns in which people or models say what they think of a case, which would give its label away. */
export const OPINION =
  /note|remark|comment|reason|rationale|expla|label|predict|answer|output|review|备注|理由|原因|说明|标注/;

export function isPrefixed(name: string, prefix: string): boolean {
  return name.length > prefix.length && name.slice(0, prefix.length).toLowerCase() === prefix;
}

/** Whether import takes a column of this name for something other than labels. */
export function isReserved(name: string): boolean {
  return (
    ['state', ...FIELDS].some((field) => loosely(field) === loosely(name)) ||
    isPrefixed(name, STATE_PREFIX) ||
    isPrefixed(name, LABEL_PREFIX) ||
    name.endsWith(JSON_SUFFIX)
  );
}

/** Tells a header from a title or a row of data. `own` are the question ids and the columns that the user named. */
export function headerWords(own: readonly string[]): (cell: string) => boolean {
  const known = new Set([...own.map(loosely), ...Object.values(FIELD_NAMES).flat(), ...TEXT_NAMES, ...LABEL_NAMES]);
  return (cell) => cell.length < 300 && (known.has(loosely(cell)) || isReserved(cell.trim()));
}
