import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readQuestion } from '../model/question-text.ts';
import { BASELINES_DIR, isBaselineName } from '../suite/baselines.ts';
import { caseLine, withLabels } from '../suite/case-lines.ts';
import { isModule } from '../suite/document.ts';
import { CASES_FILE, ifWritable, readBytes, readText, readTextIfAny, scratchDir, writeWhole } from '../suite/files.ts';
import { collecting, InputError } from '../suite/problems.ts';
import { readQuestions } from '../suite/questions.ts';
import { mergeByUnion, withSuiteLock } from '../suite/rewrite.ts';
import { findFile, hasQuestions, loadDefinition, openQuestionsFile } from '../suite/suite.ts';
import { compact, members } from '../text/json-text.ts';
import { STARTER_QUESTIONS, starterSettings } from './init-starter.ts';

const EXAMPLE_DIR = fileURLToPath(new URL('../example', import.meta.url));
const SCHEMA = 'settings.schema.json';
const SETTINGS_FILE = 'jevreg.yaml';

export interface InitOptions {
  example?: boolean;
  /** Production's questions, as a path from the current folder, with `#name` for a named export. */
  questions?: string;
}

export interface Started {
  dir: string;
  kind: 'example' | 'starter';
  /** Names from the suite folder. */
  written: string[];
  /** Files that were there already, and are as they were. */
  kept: string[];
  /** A line for cases.jsonl that fits this suite's questions. */
  sampleCase: string;
  hasCases: boolean;
  /** For settings that were kept and name no schema: the line that gives editors completion. */
  completion: { file: string; line: string } | null;
}

type Files = [name: string, content: string][];

const pathFrom = (dir: string, file: string): string => relative(dir, file).split(sep).join('/');

/** The project's own install follows upgrades and is there in every clone; a copy in `.jevreg/` is the next best. */
function schemaFile(dir: string): string {
  for (let above = dir; above !== dirname(above); above = dirname(above)) {
    const installed = join(above, 'node_modules', 'jevreg', 'dist', 'schemas', SCHEMA);
    if (existsSync(installed)) return installed;
  }
  const copy = join(scratchDir(dir), SCHEMA);
  ifWritable(() => writeWhole(copy, readBytes(fileURLToPath(new URL(`schemas/${SCHEMA}`, import.meta.url)))));
  return copy;
}

const schemaLine = (dir: string): string => `# yaml-language-server: $schema=${pathFrom(dir, schemaFile(dir))}`;

function completionFor(dir: string): Started['completion'] {
  const file = findFile(dir, 'jevreg');
  if (file === undefined || isModule(file) || readText(file).includes('$schema')) return null;
  const inJson = (): string =>
    `"$schema": ${JSON.stringify(pathFrom(dir, schemaFile(dir)).replace(/^(?!\.\.\/)/, './'))},`;
  return { file: basename(file), line: file.endsWith('.json') ? inJson() : schemaLine(dir) };
}

/** Only the files named here are taken, so that nothing a user has left in the installed example comes along. */
function exampleFiles(dir: string): Files {
  const suitePart =
    findFile(dir, 'jevreg') ??
    findFile(dir, 'questions') ??
    [CASES_FILE, BASELINES_DIR].map((name) => join(dir, name)).find((file) => existsSync(file));
  if (suitePart !== undefined) {
    const cause = `There is a suite here already (${basename(suitePart)}).`;
    throw new InputError({ file: dir, cause, fix: 'Name a new folder: `jevreg init FOLDER --example`.' });
  }
  const baselines = readdirSync(join(EXAMPLE_DIR, BASELINES_DIR))
    .filter(isBaselineName)
    .map((name) => `${BASELINES_DIR}/${name}`);
  return [SETTINGS_FILE, 'questions.json', CASES_FILE, ...baselines, 'CHANGELOG.md', 'README.md'].map((name) => {
    const text = readText(join(EXAMPLE_DIR, name));
    return [name, name === SETTINGS_FILE ? text.replace(/^# yaml-language-server:.*/, () => schemaLine(dir)) : text];
  });
}

/** The value for the setting `questionsFile`, once the questions there are known to be valid. */
async function checkedQuestionsFile(dir: string, typed: string): Promise<string> {
  if (typed.replace(/#.*/s, '').trim() === '') {
    throw new InputError({ cause: '--questions names no file.', fix: 'Write, for example, src/triage.ts#questions.' });
  }
  const questionsFile = pathFrom(dir, resolve(typed)) || '.';
  const settingsFile = findFile(dir, 'jevreg');
  if (settingsFile !== undefined) {
    const fix = `Set questionsFile to ${JSON.stringify(questionsFile)} in it.`;
    throw new InputError({ file: settingsFile, cause: 'This suite has settings, and init never changes them.', fix });
  }
  await readQuestions(await openQuestionsFile(dir, questionsFile));
  return questionsFile;
}

/** A questions or settings file of any format stands for the starter's, since a suite may not have two. */
async function starterFiles(dir: string, typed: string | undefined): Promise<Files> {
  const questionsFile = typed === undefined ? undefined : await checkedQuestionsFile(dir, typed);
  const own = await collecting([], async () => readQuestions(await openQuestionsFile(dir, questionsFile)));
  const asked = own?.questions ?? members(compact(STARTER_QUESTIONS)).map(([id, text]) => readQuestion(id, text));
  const settings = `${schemaLine(dir)}\n${starterSettings(questionsFile, asked)}`;
  const files: Files = [[basename(findFile(dir, 'jevreg') ?? SETTINGS_FILE), settings]];
  const ownQuestions = findFile(dir, 'questions');
  if (questionsFile === undefined && (ownQuestions !== undefined || !(await hasQuestions(dir)))) {
    files.push([basename(ownQuestions ?? 'questions.json'), STARTER_QUESTIONS]);
  }
  return [...files, [CASES_FILE, '']];
}

/** Starts a suite in `folder`. No file that is there is ever replaced. */
export async function init(folder: string, { example, questions }: InitOptions = {}): Promise<Started> {
  const dir = resolve(folder);
  if (example && questions !== undefined) {
    throw new InputError({ cause: 'The example has its own questions.', fix: 'Use --example or --questions.' });
  }
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new InputError({ file: dir, cause: 'This is a file, not a folder.', fix: 'Name a folder for the suite.' });
  }
  const files = example ? exampleFiles(dir) : await starterFiles(dir, questions);
  const written: string[] = [];
  const kept: string[] = [];
  await withSuiteLock(dir, () => {
    for (const [name, content] of files) {
      const file = join(dir, name);
      const isFree = (): boolean => lstatSync(file, { throwIfNoEntry: false }) === undefined;
      (isFree() && writeWhole(file, content, isFree) ? written : kept).push(name);
    }
    const attributes = (): string => readTextIfAny(join(dir, '.gitattributes'));
    const before = attributes();
    mergeByUnion(dir);
    (attributes() === before ? kept : written).push('.gitattributes');
  });
  // What is wrong in files that were kept is for `check` to say.
  const definition = await collecting([], () => loadDefinition(dir));
  const labels = (definition?.questions ?? []).map((question) => [question, 0] as const);
  const sampleCase = withLabels(caseLine({ id: '"1"', state: '"what production sends"' }), labels);
  const hasCases = Boolean(statSync(join(dir, CASES_FILE), { throwIfNoEntry: false })?.size);
  const completion = (await collecting([], () => completionFor(dir))) ?? null;
  return { dir, kind: example ? 'example' : 'starter', written, kept, sampleCase, hasCases, completion };
}
