import type { printParseErrorCode } from 'jsonc-parser';
import type { ErrorCode } from 'yaml';
import type { Message } from '../model/message.ts';
import { mebibytes } from '../text/numbers.ts';
import { quote } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';

type JsonErrorCode = ReturnType<typeof printParseErrorCode>;

const JSON_ERRORS_ZH: Record<JsonErrorCode, string> = {
  InvalidSymbol: '有无法识别的内容',
  InvalidNumberFormat: '数字格式不对',
  PropertyNameExpected: '缺少键名',
  ValueExpected: '缺少值',
  ColonExpected: '缺少冒号',
  CommaExpected: '缺少逗号',
  CloseBraceExpected: '缺少右花括号',
  CloseBracketExpected: '缺少右方括号',
  EndOfFileExpected: '末尾有多余的内容',
  InvalidCommentToken: '注释写法不对',
  UnexpectedEndOfComment: '注释没有结束',
  UnexpectedEndOfString: '字符串没有结束',
  UnexpectedEndOfNumber: '数字不完整',
  InvalidUnicode: 'Unicode 转义写法不对',
  InvalidEscapeCharacter: '转义字符不对',
  InvalidCharacter: '字符串里有不允许的字符',
  '<unknown ParseErrorCode>': '语法有误',
};

const YAML_ERRORS_ZH: Record<ErrorCode, string> = {
  ALIAS_PROPS: '别名不能带锚点或类型标记',
  BAD_ALIAS: '别名或锚点的写法不对',
  BAD_COLLECTION_TYPE: '类型标记与内容不符',
  BAD_DIRECTIVE: '% 指令的写法不对',
  BAD_DQ_ESCAPE: '双引号里有无效的转义',
  BAD_INDENT: '缩进不对，或括号没有闭合',
  BAD_PROP_ORDER: '锚点或类型标记的位置不对',
  BAD_SCALAR_START: '不加引号的文本不能以这个字符开头',
  BLOCK_AS_IMPLICIT_KEY: '同一行里不能再嵌套键值对或列表',
  BLOCK_IN_FLOW: '括号里不能使用缩进式的写法',
  DUPLICATE_KEY: '有重复的键',
  IMPOSSIBLE: '语法有误',
  KEY_OVER_1024_CHARS: '键超过了 1024 个字符',
  MISSING_CHAR: '缺少引号、冒号、逗号或空格之类的符号',
  MULTILINE_IMPLICIT_KEY: '键不能跨行',
  MULTIPLE_ANCHORS: '一个值只能有一个锚点',
  MULTIPLE_DOCS: '一个文件里只能有一个文档',
  MULTIPLE_TAGS: '一个值只能有一个类型标记',
  NON_STRING_KEY: '键必须是字符串',
  RESOURCE_EXHAUSTION: '嵌套太深',
  TAB_AS_INDENT: '不能用 Tab 缩进',
  TAG_RESOLVE_FAILED: '无法识别类型标记',
  UNEXPECTED_TOKEN: '这里有多余或位置不对的内容',
};

/** Why a module did not load. `detail` is Node's or the compiler's English, or else the module's own words. */
export interface ModuleError {
  detail: string;
  isSyntax: boolean;
  /** The import that was not found. */
  missing?: string;
}

function moduleErrorZh({ detail, isSyntax, missing }: ModuleError): string {
  if (isSyntax) return '代码有语法错误';
  return missing === undefined ? `运行时抛出了错误 \`${detail}\`` : `找不到它导入的 ${quote(missing)}`;
}

const withStop = (sentence: string): string => sentence.replace(/\.?$/, '.');

/** What can be wrong with a JSON file, a YAML file or a module, before its content is looked at. */
export const DOCUMENTS = {
  'document.empty': { en: 'The file is empty.', zh: '文件是空的。' },
  'document.fillIn': { en: 'Fill it in, or delete it.', zh: '请补上内容，或删掉它。' },
  'document.tooDeep': entry<{ depth: number }>({
    en: (p) => `The file is nested deeper than the limit of ${p.depth} levels.`,
    zh: (p) => `文件的嵌套超过了 ${p.depth} 层的上限。`,
  }),
  'document.tooLarge': entry<{ bytes: number }>({
    en: (p) => `The content is over the limit of ${mebibytes(p.bytes)}.`,
    zh: (p) => `内容超过了 ${mebibytes(p.bytes)} 的上限。`,
  }),
  'document.badJson': entry<{ error: JsonErrorCode }>({
    en: (p) => `This is not valid JSON: ${p.error.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`,
    zh: (p) => `这不是合法的 JSON：${JSON_ERRORS_ZH[p.error]}。`,
  }),
  'document.fixJson': {
    en: 'Look for a missing comma or bracket here or on the line above, and use straight double quotes.',
    zh: '请检查这一行和上一行是否漏了逗号或括号，引号要用半角双引号。',
  },
  'document.badYaml': entry<{ error: ErrorCode; detail: string }>({
    en: (p) => `This is not valid YAML: ${withStop(p.detail)}`,
    zh: (p) => `这不是合法的 YAML：${YAML_ERRORS_ZH[p.error]}。`,
  }),
  'document.fixYaml': {
    en: 'Indent with spaces, and put quotes around text that holds a colon or a #.',
    zh: '请用空格缩进，含有冒号或 # 的文本要加引号。',
  },

  'module.failed': entry<ModuleError>({
    en: (p) => `The module failed to load: ${withStop(p.detail)}`,
    zh: (p) => `模块加载失败：${moduleErrorZh(p)}。`,
  }),
  'module.mustLoadAlone': {
    en: 'jevreg runs it to read its exports, so it has to load on its own.',
    zh: 'jevreg 要运行它才能读到导出的内容，所以它必须能单独加载。',
  },
  'module.exited': { en: 'The module ended the process as it loaded.', zh: '模块在加载时结束了进程。' },
  'module.onlyExport': {
    en: 'Keep the questions in a module that only exports them.',
    zh: '请把问题放进一个只负责导出的模块。',
  },
  'module.notJson': entry<{ detail: string }>({
    en: (p) => `The export cannot be sent as JSON: ${p.detail}.`,
    zh: () => '导出的内容无法转成 JSON，请检查其中有没有循环引用、BigInt 或会抛错的 toJSON。',
  }),
  'module.noDefault': { en: 'The module has no default export.', zh: '模块没有默认导出。' },
  'module.writeDefault': { en: 'Write `export default { … }`.', zh: '请写上 `export default { … }`。' },
  'module.questionsTwice': {
    en: 'The module both exports questions and sets questionsFile.',
    zh: '模块既导出了 questions，又配置了 questionsFile。',
  },
  'module.notAModule': entry<{ name: string }>({
    en: (p) => `Only a module has exports such as #${p.name}.`,
    zh: (p) => `只有模块才有 #${p.name} 这样的导出。`,
  }),
  'module.removeName': { en: 'Remove it from questionsFile.', zh: '请把它从 questionsFile 里去掉。' },
  'module.noExport': entry<{ name: string }>({
    en: (p) => `The module has no export named ${quote(p.name)}.`,
    zh: (p) => `模块没有名为 ${quote(p.name)} 的导出。`,
  }),
  'module.nameExport': entry<{ guess: Message }>({
    en: (p, say) => `Name the export in questionsFile, as FILE#NAME. ${say(p.guess)}`,
    zh: (p, say) => `请在 questionsFile 里按“文件#导出名”的格式指定。${say(p.guess)}`,
  }),
  'module.exportQuestions': { en: 'Export the questions.', zh: '请导出问题。' },
} satisfies Catalogue;
