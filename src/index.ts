export { type CallId, createRecorder, type Recorder, type RecorderOptions } from './curate/record/recorder.ts';
export type { Exported, ExportOptions } from './loop/export.ts';
export type { Imported, ImportOptions } from './loop/import.ts';
export type { LintFinding, LintOptions, LintReport } from './loop/lint.ts';
export { InputError, type Problem } from './suite/problems.ts';
export type { Limits, QuestionSettings, Settings } from './suite/settings.ts';
export { loadSuite, type Suite } from './suite/suite.ts';
export const importCases: typeof import('./loop/import.ts').importCases = async (...given) =>
  (await import('./loop/import.ts')).importCases(...given);
export const exportCases: typeof import('./loop/export.ts').exportCases = async (...given) =>
  (await import('./loop/export.ts')).exportCases(...given);
export const lint: typeof import('./loop/lint.ts').lint = async (...given) =>
  (await import('./loop/lint.ts')).lint(...given);
