import type { Message } from '../model/message.ts';
import type { Shortlist } from '../text/lists.ts';
import { thousands } from '../text/numbers.ts';
import { quote } from '../text/strings.ts';
import { type Catalogue, entry } from './entry.ts';
import { type SheetPlace, zhPlace } from './sheets.ts';
import { en, zh } from './words.ts';

const enPlace = ({ unit, number }: SheetPlace): string => `${unit.toLowerCase()} ${number}`;

const EN_EMPTY_STAMP = "empty the row's jevreg_export cell";
const ZH_EMPTY_STAMP = '请清空这一行的 jevreg_export 单元格';

const enLabel = (label: string | null): string => (label === null ? 'no label' : quote(label));
const zhLabel = (label: string | null): string => (label === null ? '（未标注）' : quote(label));

/** What is wrong with the rows of an import, and what it did. */
export const IMPORT = {
  'import.noCases': { en: 'There are no cases in the file.', zh: '文件里没有用例。' },
  'import.giveRows': { en: 'Give a header, then one row per case.', zh: '请先写表头，再每行写一条用例。' },
  'import.tooManyCases': entry<{ most: number }>({
    en: (p) => `The suite would be over the limit of ${thousands(p.most)} cases.`,
    zh: (p) => `导入后套件会超过 ${zh.count(p.most, '条用例')}的上限。`,
  }),
  'import.importSample': { en: 'Import a sample.', zh: '请抽取一部分导入。' },
  'import.onlyLabels': { en: 'There are labels, but no state and no id.', zh: '有标签，却没有 state，也没有 id。' },
  'import.fillInText': { en: 'Fill in the text, or remove them.', zh: '请补上文本，或删掉标签。' },
  'import.idUsedTwice': entry<SheetPlace & { id: string }>({
    en: (p) => `The id ${quote(p.id)} is already used in ${enPlace(p)}.`,
    zh: (p) => `id ${quote(p.id)} 已在${zhPlace(p)}用过。`,
  }),
  'import.repeatDisagrees': entry<SheetPlace & { repeated: 'id' | 'state'; question: string }>({
    en: (p) => `The ${p.repeated} repeats ${enPlace(p)}, with another label for ${quote(p.question)}.`,
    zh: (p) => `${p.repeated} 与${zhPlace(p)}重复，但 ${quote(p.question)} 的标签不同。`,
  }),
  'import.conflicts': entry<{ n: number; rest: number }>({
    en: (p) => `Labels conflict for ${en.count(p.n, 'case')} of ${thousands(p.n + p.rest)}, so nothing was imported.`,
    zh: (p) => `${zh.count(p.n + p.rest, '条用例')}中有 ${thousands(p.n)} 条的标签有冲突，因此没有导入任何内容。`,
  }),
  'import.importTheRest': {
    en: 'To import the rest and write these to a sheet of their own, add --conflicts conflicts.xlsx.',
    zh: '加上 --conflicts conflicts.xlsx，可以导入其余的用例，并把有冲突的另存为一张表。',
  },
  'import.conflictsExist': {
    en: 'This file exists, and the sheet of conflicts would replace it.',
    zh: '文件已存在，写入冲突表会覆盖它。',
  },
  'import.decideWhich': { en: 'Decide which is right, and remove the other.', zh: '请确定哪个正确，删掉另一个。' },
  'import.sameCase': entry<SheetPlace>({
    en: (p) => `This is the same case as ${enPlace(p)}.`,
    zh: (p) => `这与${zhPlace(p)}是同一条用例。`,
  }),
  'import.twoWithState': entry<{ first: string; second: string }>({
    en: (p) => `The id is missing or changed, and both ${quote(p.first)} and ${quote(p.second)} have this state.`,
    zh: (p) => `id 缺失或被改过，而 ${quote(p.first)} 和 ${quote(p.second)} 的 state 都与它相同。`,
  }),
  'import.giveTheId': { en: 'Give the id that is meant.', zh: '请写明是哪一个 id。' },
  'import.otherStates': entry<{ id: string; n: number; shared: number }>({
    en: (p) =>
      `The suite has another state under the id ${quote(p.id)}, as it does for ${p.n} of the ${en.count(p.shared, 'id')} that it shares with this file.`,
    zh: (p) =>
      `套件里 id ${quote(p.id)} 对应的是另一个 state；两边共有的 ${zh.count(p.shared, '个')} id 中，有 ${p.n} 个都是如此。`,
  }),
  'import.ignoreIdsOrStates': {
    en: 'If these are new cases, give them new ids, or --ignore the id column. If not, --ignore the state columns.',
    zh: '如果这些是新用例，请换用新的 id，或用 --ignore 忽略 id 列；如果不是，请用 --ignore 忽略 state 所在的列。',
  },
  'import.stateOfAnother': entry<{ id: string; owner: string }>({
    en: (p) => `The id is ${quote(p.id)}, but the state is that of ${quote(p.owner)}.`,
    zh: (p) => `id 是 ${quote(p.id)}，state 却是 ${quote(p.owner)} 的。`,
  }),
  'import.putIdBack': {
    en: 'Were some columns sorted or moved without the others? Put the right id back.',
    zh: '是不是只对部分列做了排序或移动？请恢复正确的 id。',
  },
  'import.agreeOrUseItsId': {
    en: "Make the two agree; or, to take this row's labels, give the row that case's id.",
    zh: '请把两边改成一致；要以这一行的标签为准，请把它的 id 改成那条用例的 id。',
  },
  'import.idLostDigits': entry<{ id: string }>({
    en: (p) => `The id ${quote(p.id)} is a long number whose last digits the spreadsheet has dropped.`,
    zh: (p) => `id ${quote(p.id)} 原本是一长串数字，末尾几位已被表格软件丢掉。`,
  }),
  'import.formatIdsAsText': {
    en: 'Format the column as text and put the ids back, or --ignore it.',
    zh: '请把这一列设为文本格式后重新填入 id，或用 --ignore 忽略它。',
  },
  'import.unknownId': entry<{ id: string }>({
    en: (p) => `No case has the id ${quote(p.id)}, and there is no state.`,
    zh: (p) => `没有 id 为 ${quote(p.id)} 的用例，这里也没有给出 state。`,
  }),
  'import.correctId': { en: 'Correct the id, or add the text.', zh: '请改正 id，或补上文本。' },
  'import.idIsDetail': entry<{ kind: Message }>({
    en: (p, say) => `The id looks like a personal detail (${say(p.kind)}).`,
    zh: (p, say) => `这个 id 像是个人信息（${say(p.kind)}）。`,
  }),
  'import.leaveIdsOut': {
    en: 'Leave the id column out with --ignore; if it holds order numbers, call it `ticket id`; or add --no-mask.',
    zh: '请用 --ignore 忽略 id 列；如果这一列是单号，请把列名改成 `工单号`；或者加上 --no-mask。',
  },
  'import.stampEdited': {
    en: "The jevreg_export cell was edited, or is another case's, so it is not clear which label is newer.",
    zh: 'jevreg_export 单元格被改过，或属于另一条用例，无法判断哪边的标签更新。',
  },
  'import.emptyStamp': {
    en: `If the row's labels are right, ${EN_EMPTY_STAMP}.`,
    zh: `如果这一行的标签是对的，${ZH_EMPTY_STAMP}。`,
  },
  'import.changedOnBothSides': entry<{ id: string; question: string; from: string | null; to: string | null }>({
    en: (p) =>
      `Since the export, ${quote(p.question)} of ${quote(p.id)} was changed to ${enLabel(p.to)} here, and to ${enLabel(p.from)} in the suite.`,
    zh: (p) =>
      `导出之后，${quote(p.id)} 的 ${quote(p.question)} 在表里被改成了 ${zhLabel(p.to)}，在套件里被改成了 ${zhLabel(p.from)}。`,
  }),
  'import.agreeOrEmptyStamp': {
    en: `Make the two agree; or, to take this row's labels, ${EN_EMPTY_STAMP}.`,
    zh: `请把两边改成一致；要以这一行的标签为准，${ZH_EMPTY_STAMP}。`,
  },
  'import.labelledAndRemoved': entry<{ id: string }>({
    en: (p) => `Since the export, ${quote(p.id)} was labelled here, and removed from the suite.`,
    zh: (p) => `导出之后，${quote(p.id)} 在表里被标注过，在套件里却已被删除。`,
  }),
  'import.deleteOrEmptyStamp': {
    en: `Delete the row; or, to bring the case back, ${EN_EMPTY_STAMP}.`,
    zh: `请删掉这一行；要恢复这条用例，${ZH_EMPTY_STAMP}。`,
  },

  'imported.done': entry<{ file: string; cases: number }>({
    en: (p) => `Imported ${p.file}. The set has ${en.count(p.cases, 'case')}.`,
    zh: (p) => `已导入 ${p.file}。回归集现有 ${zh.count(p.cases, '条用例')}。`,
  }),
  'imported.dryRun': entry<{ file: string; cases: number }>({
    en: (p) => `Dry run of ${p.file}: nothing was written. The set would have ${en.count(p.cases, 'case')}.`,
    zh: (p) => `试导入 ${p.file}，未写入任何内容。导入后回归集将有 ${zh.count(p.cases, '条用例')}。`,
  }),
  'imported.columns': entry<{ columns: string[] }>({
    en: (p) => `Columns: ${p.columns.join(', ')}`,
    zh: (p) => `读取的列：${p.columns.join('、')}`,
  }),
  'imported.added': { en: 'added to cases.jsonl', zh: '条加入 cases.jsonl' },
  'imported.moved': { en: 'moved from inbox.jsonl to cases.jsonl', zh: '条从 inbox.jsonl 移入 cases.jsonl' },
  'imported.updated': { en: 'updated', zh: '条已更新' },
  'imported.addedToInbox': { en: 'with no label, added to inbox.jsonl', zh: '条没有标签，加入 inbox.jsonl' },
  'imported.unchanged': { en: 'unchanged', zh: '条没有变化' },
  'imported.repeats': { en: 'repeated, and merged with the first of each', zh: '条重复，已与最先出现的一条合并' },
  'imported.conflicts': { en: 'with conflicting labels, not imported', zh: '条的标签有冲突，未导入' },
  'imported.settleConflicts': entry<{ file: string; command: string }>({
    en: (p) =>
      `The conflicts are in ${p.file}, with both labels beside an empty cell. Fill those in, then: ${p.command}`,
    zh: (p) => `有冲突的用例已写入 ${p.file}，空单元格旁列出了双方的标签。填好后运行：${p.command}`,
  }),
  'imported.unsure': entry<{ names: Shortlist; n: number }>({
    en: (p) => `Marked unsure in ${en.count(p.n, 'cell')}, which gave no label and removed none: ${en.list(p.names)}.`,
    zh: (p) => `${zh.count(p.n, '个单元格')}填的是“不确定”，既没有加上标签，也没有清除标签：${zh.list(p.names)}。`,
  }),
  'imported.changes': entry<{ n: number }>({
    en: (p) => `${en.count(p.n, 'label')} changed`,
    zh: (p) => `${zh.count(p.n, '个标签')}有变化`,
  }),
  'imported.noLabel': { en: '(none)', zh: '（未标注）' },
  'imported.unusedColumns': entry<{ names: Shortlist }>({
    en: (p) => `Columns not imported: ${en.list(p.names)}. To take one, add --map TARGET=COLUMN.`,
    zh: (p) => `未导入的列：${zh.list(p.names)}。如需导入，请加上 --map 目标=列名。`,
  }),
  'imported.withoutColumn': entry<{ names: Shortlist }>({
    en: (p) => `Questions with no column: ${en.list(p.names)}.`,
    zh: (p) => `这些问题没有对应的列：${zh.list(p.names)}。`,
  }),
  'imported.otherWorksheets': entry<{ names: Shortlist }>({
    en: (p) => `Worksheets not read: ${en.list(p.names)}. To read one, add --worksheet NAME.`,
    zh: (p) => `未读取的工作表：${zh.list(p.names)}。如需读取，请加上 --worksheet 名称。`,
  }),
  'imported.kept': entry<{ names: Shortlist; n: number }>({
    en: (p) =>
      `Kept ${en.count(p.n, 'label')} whose cell is empty: ${en.list(p.names)}. --clear-empty removes such labels.`,
    zh: (p) =>
      `${zh.count(p.n, '个标签')}的单元格是空的，已保留原值：${zh.list(p.names)}。加 --clear-empty 可清除这些标签。`,
  }),
  'imported.newer': entry<{ names: Shortlist; n: number }>({
    en: (p) =>
      `Kept ${en.count(p.n, 'label')} that changed in the suite after the export: ${en.list(p.names)}. --ignore jevreg_export takes the file's.`,
    zh: (p) =>
      `${zh.count(p.n, '个标签')}导出后在套件里改过，已保留套件里的值：${zh.list(p.names)}。加 --ignore jevreg_export 则以文件为准。`,
  }),
  'imported.removed': entry<{ names: Shortlist }>({
    en: (p) =>
      `Exported, but not in the suite now, so left out: ${en.list(p.names)}. --ignore jevreg_export adds them.`,
    zh: (p) => `这些用例导出后已从套件里删除，因此未导入：${zh.list(p.names)}。加 --ignore jevreg_export 可重新加入。`,
  }),
  'imported.otherState': entry<{ names: Shortlist }>({
    en: (p) => `The state differs in the file, and stays as it is in the suite: ${en.list(p.names)}.`,
    zh: (p) => `这些用例的 state 与文件里的不同，套件里的保持不变：${zh.list(p.names)}。`,
  }),
  'imported.otherNote': entry<{ names: Shortlist }>({
    en: (p) => `The note differs in the file, and stays as it is in the suite: ${en.list(p.names)}.`,
    zh: (p) => `这些用例的备注与文件里的不同，套件里的保持不变：${zh.list(p.names)}。`,
  }),
  'imported.otherFields': entry<{ names: Shortlist }>({
    en: (p) =>
      `The file has a tag, pin, skip or other field that these cases lack, and only new cases take those: ${en.list(p.names)}.`,
    zh: (p) =>
      `文件里有这些用例所没有的 tags、pinned、skip 或其他字段，而这些字段只对新用例导入：${zh.list(p.names)}。`,
  }),
  'imported.unfinished': entry<{ names: Shortlist }>({
    en: (p) => `Still in the inbox, with labels missing: ${en.list(p.names)}. --partial moves them as they are.`,
    zh: (p) => `这些用例还缺标签，仍留在待标注队列：${zh.list(p.names)}。加 --partial 可直接移入回归集。`,
  }),
} satisfies Catalogue;
