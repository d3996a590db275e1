import type { Message } from '../model/message.ts';
import type { LabelConflict } from '../sheets/conflicts.ts';
import type { Sheet } from '../sheets/sheet.ts';
import type { Shortlist } from '../text/lists.ts';
import { mebibytes, thousands } from '../text/numbers.ts';
import { quote, shellWord } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';
import { en, zh } from './words.ts';

/** A row of a table, a line of JSONL or an item of a JSON list. */
export interface SheetPlace {
  unit: Sheet['unit'];
  number: number;
}

const zhUnit = (unit: SheetPlace['unit']): string => (unit === 'Item' ? '项' : '行');
export const zhPlace = ({ unit, number }: SheetPlace): string => `第 ${number} ${zhUnit(unit)}`;

/** Reading a file of cases, telling its columns apart, and `export`. */
export const SHEETS = {
  'sheet.at': entry<SheetPlace & { cause: Message }>({
    en: (p, say) => `${p.unit} ${p.number}: ${say(p.cause)}`,
    zh: (p, say) => `${zhPlace(p)}：${say(p.cause)}`,
  }),
  'sheet.atSeveral': entry<Pick<SheetPlace, 'unit'> & { numbers: Shortlist; cause: Message }>({
    en: (p, say) => `${en.count(p.numbers.total, p.unit.toLowerCase())} (${en.list(p.numbers)}): ${say(p.cause)}`,
    zh: ({ unit, numbers: { first, total }, cause }, say) =>
      `第 ${first.join('、')} ${zhUnit(unit)}${total > first.length ? '等' : ''}（共 ${zh.count(total, zhUnit(unit))}）：${say(cause)}`,
  }),
  'sheet.unknownEncoding': entry<{ encoding: string }>({
    en: (p) => `--encoding ${quote(p.encoding)} is not an encoding.`,
    zh: (p) => `--encoding ${quote(p.encoding)} 不是有效的编码。`,
  }),
  'sheet.nameEncoding': {
    en: 'Use a name such as gb18030, big5, shift_jis, windows-1252 or utf-16le.',
    zh: '请使用 gb18030、big5、shift_jis、windows-1252、utf-16le 这样的名称。',
  },
  'sheet.saveAsUtf8': {
    en: 'Save it as "CSV UTF-8", or name its encoding: --encoding gb18030 for Chinese Excel, shift_jis for Japanese.',
    zh: '请另存为“CSV UTF-8”，或指明编码：中文版 Excel 用 --encoding gb18030，日文版用 shift_jis。',
  },
  'sheet.notText': {
    en: 'The file is not text, or is UTF-16 with no byte order mark.',
    zh: '这不是文本文件，或者是不带 BOM 的 UTF-16。',
  },
  'sheet.tryUtf16': {
    en: 'Save it as UTF-8, or add --encoding utf-16le.',
    zh: '请另存为 UTF-8，或加上 --encoding utf-16le。',
  },
  'sheet.oldWorkbook': {
    en: 'This is an old .xls workbook, or one with a password.',
    zh: '这是旧版的 .xls 工作簿，或者设有密码。',
  },
  'sheet.saveWithoutPassword': {
    en: 'Save it as .xlsx with no password, or as CSV UTF-8.',
    zh: '请另存为不带密码的 .xlsx，或 CSV UTF-8。',
  },
  'sheet.tooLarge': entry<{ bytes: number }>({
    en: (p) => `The spreadsheet is over the limit of ${mebibytes(p.bytes)}.`,
    zh: (p) => `表格超过了 ${mebibytes(p.bytes)} 的上限。`,
  }),
  'sheet.tooLargeUnpacked': entry<{ bytes: number }>({
    en: (p) => `The spreadsheet is over the limit of ${mebibytes(p.bytes)} once unpacked.`,
    zh: (p) => `表格解压后超过了 ${mebibytes(p.bytes)} 的上限。`,
  }),
  'sheet.split': { en: 'Split it.', zh: '请拆分成几个文件。' },
  'sheet.tooSpread': {
    en: 'A worksheet has a cell very far from the others, or too many cells.',
    zh: '某个工作表的单元格太多，或有单元格离其余内容太远。',
  },
  'sheet.copyTable': {
    en: 'Copy the table to a new workbook, or save it as CSV.',
    zh: '请把表格复制到新的工作簿，或另存为 CSV。',
  },
  'sheet.damaged': entry<{ detail: Message }>({
    en: (p, say) => `This is not an .xlsx workbook, or it is damaged (${say(p.detail)}).`,
    zh: (p, say) => `这不是 .xlsx 工作簿，或者文件已损坏（${say(p.detail)}）。`,
  }),
  'sheet.misstatesSize': { en: 'it misstates its size', zh: '声明的大小与实际不符' },
  'sheet.saveAgain': { en: 'Save it again, as .xlsx or as CSV UTF-8.', zh: '请重新另存为 .xlsx 或 CSV UTF-8。' },
  'sheet.severalWorksheets': entry<{ names: Shortlist }>({
    en: (p) => `More than one worksheet could hold the cases: ${en.list(p.names)}.`,
    zh: (p) => `有多个工作表像是存放用例的：${zh.list(p.names)}。`,
  }),
  'sheet.importEach': { en: 'Import each with --worksheet NAME.', zh: '请用 --worksheet 名称 逐个导入。' },
  'sheet.noWorksheet': entry<{ name: string }>({
    en: (p) => `There is no worksheet ${quote(p.name)}.`,
    zh: (p) => `没有名为 ${quote(p.name)} 的工作表。`,
  }),
  'sheet.tooManyCells': entry<{ n: number; width: number }>({
    en: (p) => `There are ${p.n} cells, and the header has ${p.width}.`,
    zh: (p) => `这一行有 ${p.n} 个单元格，而表头只有 ${p.width} 列。`,
  }),
  'sheet.quoteSeparator': entry<{ separator: string }>({
    en: (p) => `Put text that holds ${quote(p.separator)} in double quotes.`,
    zh: (p) => `含有 ${quote(p.separator)} 的文本请用双引号括起来。`,
  }),
  'sheet.otherSeparator': entry<{ other: string; separator: string }>({
    en: (p) => `The cells are separated by ${quote(p.other)}, and the header's by ${quote(p.separator)}.`,
    zh: (p) => `这一行用 ${quote(p.other)} 分隔，而表头用的是 ${quote(p.separator)}。`,
  }),
  'sheet.useOneSeparator': { en: 'Use one.', zh: '请统一分隔符。' },
  'sheet.unclosedQuote': {
    en: 'A cell opens with a double quote that does not close at its end.',
    zh: '有个单元格以双引号开头，却没有在末尾闭合。',
  },
  'sheet.quoteWholeCell': {
    en: 'Put the whole cell in double quotes, and double each quote inside it.',
    zh: '请把整个单元格用双引号括起来，其中的每个双引号都写两遍。',
  },
  'sheet.tooManyKeys': entry<{ most: number }>({
    en: (p) => `The objects have over ${thousands(p.most)} different keys.`,
    zh: (p) => `这些对象共有超过 ${thousands(p.most)} 个不同的键。`,
  }),
  'sheet.useSameKeys': {
    en: 'Write one object per case, each with the same keys.',
    zh: '请每条用例写一个对象，并使用相同的键。',
  },
  'sheet.notAnObject': { en: 'This is not a JSON object.', zh: '这不是 JSON 对象。' },
  'sheet.writeObjects': { en: 'Write one {…} per case.', zh: '请每条用例写一个 {…}。' },
  'sheet.errorCell': entry<{ name: string; text: string }>({
    en: (p) => `The cell in ${quote(p.name)} holds the spreadsheet error ${quote(p.text)}.`,
    zh: (p) => `${quote(p.name)} 列的单元格是错误值 ${quote(p.text)}。`,
  }),
  'sheet.mendFormula': {
    en: 'Mend its formula, type the value, or empty the cell.',
    zh: '请修正公式、直接填入值，或清空单元格。',
  },
  'sheet.cellWasCut': entry<{ name: string }>({
    en: (p) => `The cell in ${quote(p.name)} was cut short on export.`,
    zh: (p) => `${quote(p.name)} 列的单元格在导出时被截断了。`,
  }),
  'sheet.copyAsJsonl': { en: 'Copy such cases between suites as JSONL.', zh: '在套件之间复制这类用例请用 JSONL。' },
  'sheet.stateTooDeep': entry<{ depth: number }>({
    en: (p) => `The state is nested deeper than the limit of ${p.depth} levels.`,
    zh: (p) => `state 的嵌套超过了 ${p.depth} 层的上限。`,
  }),
  'sheet.flatten': { en: 'Flatten it.', zh: '请减少嵌套。' },
  'sheet.cellNotJson': entry<{ name: string }>({
    en: (p) => `The column ${quote(p.name)} holds JSON, but this cell is not valid JSON.`,
    zh: (p) => `${quote(p.name)} 列存放的是 JSON，但这个单元格不是合法的 JSON。`,
  }),
  'sheet.quoteText': { en: 'Put text in quotes.', zh: '文本请加上双引号。' },

  'columns.badMap': entry<{ typed: string }>({
    en: (p) => `--map ${quote(p.typed)} is not TARGET=COLUMN.`,
    zh: (p) => `--map ${quote(p.typed)} 不是 目标=列名 的形式。`,
  }),
  'columns.mapExample': { en: 'Write, say, --map state=body.', zh: '例如 --map state=body。' },
  'columns.nameUsedTwice': entry<{ name: string }>({
    en: (p) => `More than one column is called ${quote(p.name)}.`,
    zh: (p) => `有多列都叫 ${quote(p.name)}。`,
  }),
  'columns.rename': { en: 'Rename all but one.', zh: '请只留一列，其余的改名。' },
  'columns.missing': entry<{ name: string }>({
    en: (p) => `There is no column ${quote(p.name)}.`,
    zh: (p) => `没有名为 ${quote(p.name)} 的列。`,
  }),
  'columns.isAColumn': entry<{ name: string }>({
    en: (p) => `${quote(p.name)} is a column.`,
    zh: (p) => `${quote(p.name)} 是列名。`,
  }),
  'columns.targetFirst': entry<{ mapping: string }>({
    en: (p) => `The target comes first: --map ${p.mapping}.`,
    zh: (p) => `目标要写在前面：--map ${p.mapping}。`,
  }),
  'columns.targetTwice': entry<{ target: string }>({
    en: (p) => `--map names ${quote(p.target)} twice.`,
    zh: (p) => `--map 两次指定了 ${quote(p.target)}。`,
  }),
  'columns.mappedTwice': entry<{ name: string; earlier: string; target: string }>({
    en: (p) => `--map takes the column ${quote(p.name)} for both ${quote(p.earlier)} and ${quote(p.target)}.`,
    zh: (p) => `--map 把 ${quote(p.name)} 列同时映射到了 ${quote(p.earlier)} 和 ${quote(p.target)}。`,
  }),
  'columns.unknownTarget': entry<{ target: string }>({
    en: (p) => `--map names ${quote(p.target)}, which is no question and no part of a case.`,
    zh: (p) => `--map 指定的 ${quote(p.target)} 既不是问题，也不是用例的字段。`,
  }),
  'columns.stateTwice': {
    en: 'The state, or one of its fields, is given twice.',
    zh: 'state 或它的某个字段给了两次。',
  },
  'columns.useStateOrFields': {
    en: 'Use `state`, or one `state.FIELD` per field.',
    zh: '请只用一列 `state`，或每个字段一列 `state.字段名`。',
  },
  'columns.noHeader': entry<{ name: string }>({
    en: (p) => `The file seems to have no header: ${quote(p.name)}, in its first row, is a label.`,
    zh: (p) => `文件似乎没有表头：第一行里的 ${quote(p.name)} 是一个标签。`,
  }),
  'columns.addHeader': {
    en: 'Add a row that names the columns: state, and the id of each question.',
    zh: '请加一行表头，写上 state 和各个问题的 id。',
  },
  'columns.looksLikeLabels': entry<{ name: string }>({
    en: (p) => `The column ${quote(p.name)} looks like labels, but names no question.`,
    zh: (p) => `${quote(p.name)} 列的内容像是标签，但列名对不上任何问题。`,
  }),
  'columns.mapOrIgnore': entry<{ map: string; ignore: string }>({
    en: (p) => `Add ${p.map}, or ${p.ignore} to leave it out.`,
    zh: (p) => `请加上 ${p.map}，或用 ${p.ignore} 忽略这一列。`,
  }),
  'columns.labelTwice': entry<{ question: string }>({
    en: (p) => `The label ${quote(p.question)} is given twice.`,
    zh: (p) => `标签 ${quote(p.question)} 给了两次。`,
  }),
  'columns.ignore': entry<{ ignore: string }>({
    en: (p) => `To leave it out, add ${p.ignore}.`,
    zh: (p) => `要忽略它，请加上 ${p.ignore}。`,
  }),
  'columns.labelsInState': entry<{ name: string }>({
    en: (p) => `The column ${quote(p.name)} holds the labels of a question, so it cannot be in the state.`,
    zh: (p) => `${quote(p.name)} 列是某个问题的标签，不能放进 state。`,
  }),
  'columns.notAnObject': entry<{ name: string }>({
    en: (p) => `The column ${quote(p.name)} does not hold objects with a label for each question.`,
    zh: (p) => `${quote(p.name)} 列的内容不是按问题存放标签的对象。`,
  }),
  'columns.mapOneQuestion': entry<{ name: string }>({
    en: (p) => `Name the question whose labels it holds: --map ${shellWord(`QUESTION=${p.name}`)}.`,
    zh: (p) => `请指明它是哪个问题的标签：--map ${shellWord(`问题=${p.name}`)}。`,
  }),
  'columns.takeOutOfMap': { en: 'Take it out of --map.', zh: '请把它从 --map 里去掉。' },
  'columns.whichIsState': entry<{ names: Shortlist }>({
    en: (p) => `It is not clear which column is the state. The columns are ${en.list(p.names)}.`,
    zh: (p) => `无法确定哪一列是 state。现有的列：${zh.list(p.names)}。`,
  }),
  'columns.mapState': entry<{ whole: string; fields: string[] }>({
    en: (p) =>
      `Add ${p.whole}${p.fields.length > 1 ? `, or for a state with several fields ${p.fields.join(' ')}` : ''}.`,
    zh: (p) => `请加上 ${p.whole}${p.fields.length > 1 ? `；如果 state 有多个字段，请用 ${p.fields.join(' ')}` : ''}。`,
  }),

  'export.unknownFormat': {
    en: "The file's name does not say which format to write.",
    zh: '从文件名看不出要导出成哪种格式。',
  },
  'export.useEnding': entry<{ endings: string[] }>({
    en: (p) => `End it in one of: ${p.endings.join(', ')}.`,
    zh: (p) => `请使用这些扩展名之一：${p.endings.join('、')}。`,
  }),
  'export.suiteFile': { en: "This is one of the suite's own files.", zh: '这是套件自己的文件。' },
  'export.chooseName': { en: 'Choose another name.', zh: '请换一个文件名。' },
  'export.noCases': { en: 'There are no cases to export.', zh: '没有可导出的用例。' },
  'export.fillInbox': { en: 'Fill it with `jevreg sample LOG`.', zh: '请先用 `jevreg sample LOG` 抽样。' },
  'export.addInbox': { en: 'For those that wait for labels, add --inbox.', zh: '要导出待标注的用例，请加上 --inbox。' },
  'export.noSuchCase': entry<{ kind: 'id' | 'tag'; name: string }>({
    en: (p) => `No case has the ${p.kind} ${quote(p.name)}.`,
    zh: (p) => `没有 ${p.kind} 为 ${quote(p.name)} 的用例。`,
  }),
  'export.noLastCheck': {
    en: '--changed takes the cases that the last check changed, and no check has run here.',
    zh: '--changed 导出的是上一次检查中判定有变化的用例，但这里还没有运行过检查。',
  },
  'export.runCheck': { en: 'Run `jevreg check` first.', zh: '请先运行 `jevreg check`。' },
  'export.noneChanged': {
    en: 'The last check changed none of these cases, so there is nothing to export.',
    zh: '上一次检查中，这些用例的判定都没有变化，没有可导出的内容。',
  },
  'export.wouldOverwrite': {
    en: 'This file exists, and holds labels or other content that the suite does not have.',
    zh: '文件已存在，且含有套件里没有的标签或其他内容。',
  },
  'export.importFirst': {
    en: 'Import it first, choose another name, or add --force to replace it.',
    zh: '请先导入它、换一个文件名，或加上 --force 覆盖。',
  },
  'export.tooLarge': entry<{ bytes: number }>({
    en: (p) => `The spreadsheet would be over the limit of ${mebibytes(p.bytes)}, and could not be imported.`,
    zh: (p) => `导出的表格会超过 ${mebibytes(p.bytes)} 的上限，之后无法导入。`,
  }),
  'export.useJsonl': { en: 'Export to .jsonl.', zh: '请导出为 .jsonl。' },
  'export.done': entry<{ cases: number; from: string; file: string }>({
    en: (p) => `Wrote ${en.count(p.cases, 'case')} from ${p.from} to ${p.file}.`,
    zh: (p) => `已将 ${p.from} 中的 ${zh.count(p.cases, '条用例')}写入 ${p.file}。`,
  }),
  'export.cut': entry<{ ids: Shortlist }>({
    en: (p) => `Cut short to fit a spreadsheet's cell: ${en.list(p.ids)}. Their labels import as usual.`,
    zh: (p) => `这些用例超出了单元格的长度，已截断：${zh.list(p.ids)}。它们的标签仍可正常导入。`,
  }),
  'export.next': entry<{ command: string }>({
    en: (p) => `Edit the labels there, then: ${p.command}`,
    zh: (p) => `在表里改好标签后运行：${p.command}`,
  }),

  'workbook.cases': { en: 'Cases', zh: '用例' },
  /** `import` knows this worksheet by its name, so a name that has been released must not change. */
  'workbook.guide': { en: 'Guide to the labels', zh: '标签说明' },
  'workbook.question': { en: 'Question', zh: '问题' },
  'workbook.value': { en: 'Value', zh: '取值' },
  'workbook.meaning': { en: 'Meaning', zh: '含义' },
  'workbook.stored': { en: 'Stored as', zh: '保存为' },
  // `import` must be able to read these five.
  'workbook.yes': { en: 'yes', zh: '是' },
  'workbook.no': { en: 'no', zh: '否' },
  'workbook.unsure': { en: 'unsure', zh: '不确定' },
  /** For a question that has an option with the usual word as its name. */
  'workbook.notSure': { en: 'not sure', zh: '不知道' },
  'workbook.not': entry<{ text: string }>({ en: (p) => `not ${p.text}`, zh: (p) => `不是 ${p.text}` }),
  'workbook.meansUnsure': {
    en: 'You cannot tell. This gives no label, and removes none.',
    zh: '无法判断。不会加上标签，也不会清除已有的标签。',
  },
  'workbook.meansAny': { en: 'Any of these is right.', zh: '其中任何一个都算对。' },
  'workbook.meansNot': { en: 'Anything else is right.', zh: '除此之外都算对。' },
  'workbook.meansMembers': {
    en: 'None. For several, type them with commas between.',
    zh: '一个都没有。有多个时请直接输入，用逗号隔开。',
  },
  'workbook.pickFromList': {
    en: 'Choose from the list. If you cannot tell, choose unsure.',
    zh: '请从下拉列表中选择。无法判断时请选“不确定”。',
  },
  'workbook.conflict': entry<{
    question: string;
    here: string | null;
    there: string | null;
    side: LabelConflict['side'];
  }>({
    en: ({ question, here, there, side }) => {
      const other =
        side === 'removed'
          ? 'the case was removed from the suite'
          : `${there ?? 'no label'} in ${side === 'suite' ? 'the suite' : 'another row'}`;
      return `${question}: ${other}; ${here ?? 'no label'} in the imported sheet`;
    },
    zh: ({ question, here, there, side }) => {
      const other =
        side === 'removed' ? '用例已从套件里删除' : `${side === 'suite' ? '套件里' : '另一行'}是 ${there ?? '未标注'}`;
      return `${question}：${other}；导入的表里是 ${here ?? '未标注'}`;
    },
  }),
} satisfies Catalogue;
