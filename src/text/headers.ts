import { loosely } from './fields.ts';

// The one reading of a table's header, for `import`, `sample`, `add` and `--actual`.

/** Ends the name of a column whose cells are JSON. */
export const JSON_SUFFIX = ' (JSON)';

export const listed = (names: string): string[] => names.split(' ');

/** What people call the column of ids, loosely spelt and the surest first. */
export const ID_NAMES = listed('id caseid requestid ticketid 编号 編號 用例id 工单号 工单id');

/** What people call a field that holds the right answers, loosely spelt. */
export const LABEL_NAMES = listed(
  'label labels category class intent expect expected expectedoutput gold golden goldlabel goldlabels groundtruth ' +
    'truth target 标签 標籤 类别 分类 预期结果 期望结果 标准答案 ラベル',
);

/** A header's cell without its outer spaces, a byte order mark or the ending that marks JSON. */
export function readHeader(cell: string): { name: string; isJson: boolean } {
  const name = cell.trim();
  const isJson = name.endsWith(JSON_SUFFIX);
  return { name: isJson ? name.slice(0, -JSON_SUFFIX.length) : name, isJson };
}

/** For the header `Actual.route` and the field `actual`, `route`. */
export function partOf(header: string, field: string): string | undefined {
  const dot = header.indexOf('.');
  return dot > 0 && dot < header.length - 1 && loosely(header.slice(0, dot)) === field
    ? header.slice(dot + 1)
    : undefined;
}
