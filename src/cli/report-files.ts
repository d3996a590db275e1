import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import type { Report } from '../commands/report/types.ts';
import type { Problem } from '../model/message.ts';
import { BASELINES_DIR } from '../suite/baselines.ts';
import { ENDINGS } from '../suite/document.ts';
import { ifWritable, readBytes, writeWhole } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';

type Format = 'html' | 'markdown' | 'junit';
export type ReportFlags = Partial<Record<Format, string>>;
export type ReportFiles = [format: Format, file: string][];

const RENDERERS: Record<Format, (report: Report) => Promise<string>> = {
  html: async (report) => (await import('../render/html/render.tsx')).renderHtml(report),
  markdown: async (report) => (await import('../render/markdown.ts')).renderMarkdown(report),
  junit: async (report) => (await import('../render/junit.ts')).renderJunit(report),
};

const FAILURE_RENDERERS: Partial<Record<Format, (problems: string[]) => Promise<string>>> = {
  markdown: async (problems) => (await import('../render/markdown.ts')).renderMarkdownFailure(problems),
  junit: async (problems) => (await import('../render/junit.ts')).renderJunitFailure(problems),
};

/** Ends every report file, in all the formats. A file without it is somebody's own, and is never replaced. */
const SIGNATURE = '<!-- Written by jevreg check. -->';

function isSuiteName(file: string): boolean {
  return (
    [...ENDINGS, '.jsonl'].includes(extname(file).toLowerCase()) ||
    /^(changelog\.md|\.env|\.git\w*)$/i.test(basename(file)) ||
    basename(dirname(file)) === BASELINES_DIR
  );
}

/** Removes an earlier run's report; says what is wrong if the path holds anything else. */
function clear(file: string): string | undefined {
  if (isSuiteName(file)) return "A report cannot have a name that a suite's own files have.";
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return 'This is a folder, not a file.';
  if (!stats?.isFile() || stats.size === 0) return undefined;
  if (!readBytes(file).subarray(-100).toString().trimEnd().endsWith(SIGNATURE))
    return 'This file is not a report of jevreg, so it is not overwritten.';
  rmSync(file, { force: true });
  return undefined;
}

/** Clears the way before a run, so that however it ends, no earlier report passes for its result. */
export function claimReportFiles(flags: ReportFlags): ReportFiles {
  const files: ReportFiles = [];
  const problems: Problem[] = [];
  for (const format of Object.keys(RENDERERS) as Format[]) {
    const named = flags[format];
    if (named === undefined) continue;
    const file = existsSync(named) && statSync(named).isFile() ? realpathSync(named) : resolve(named);
    const cause = files.some(([, other]) => other === file) ? 'Two reports cannot share a file.' : clear(file);
    if (cause) problems.push({ file: resolve(named), cause, fix: `Give --${format} another file.` });
    files.push([format, file]);
  }
  if (problems.length > 0) throw new InputError(problems);
  return files;
}

function writeSigned(file: string, text: string): void {
  writeWhole(file, `${text.trimEnd()}\n\n${SIGNATURE}\n`);
}

export async function writeReports(files: ReportFiles, report: Report): Promise<void> {
  for (const [format, file] of files) writeSigned(file, await RENDERERS[format](report));
}

/** Puts the error in place of each report that CI reads, and removes the page. */
export async function writeFailure(flags: ReportFlags, message: string): Promise<void> {
  for (const format of Object.keys(RENDERERS) as Format[]) {
    for (const [, file] of ifWritable(() => claimReportFiles({ [format]: flags[format] })) ?? []) {
      const text = await FAILURE_RENDERERS[format]?.(message.split('\n'));
      if (text !== undefined) ifWritable(() => writeSigned(file, text));
    }
  }
}
