import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import type { Report } from '../loop/report/types.ts';
import { BASELINES_DIR } from '../suite/baselines.ts';
import { ENDINGS } from '../suite/document.ts';
import { readBytes, writeWhole } from '../suite/files.ts';
import { InputError, type Problem } from '../suite/problems.ts';

const RENDERERS = {
  html: async () => (await import('../report/html/render.tsx')).renderHtml,
};

type Format = keyof typeof RENDERERS;
export type ReportFlags = Partial<Record<Format, string>>;
export type ReportFiles = [format: Format, file: string][];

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

export async function writeReports(files: ReportFiles, report: Report): Promise<void> {
  for (const [format, file] of files) {
    const render = await RENDERERS[format]();
    writeWhole(file, `${render(report).trimEnd()}\n\n${SIGNATURE}\n`);
  }
}
