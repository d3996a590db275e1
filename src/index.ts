export { type CallId, createRecorder, type Recorder, type RecorderOptions } from './curate/record/recorder.ts';
export type { Edit } from './gate/edits.ts';
export type { Reason, Verdict } from './gate/reasons.ts';
export type { Ask, AskContext, AskReply, AskRequest } from './jev/own-function.ts';
export type { Acceptance, AcceptOptions } from './loop/accept.ts';
export type { Progress } from './loop/ask/asker.ts';
export { type CheckOptions, check } from './loop/check.ts';
export type { Exported, ExportOptions } from './loop/export.ts';
export type { Imported, ImportOptions } from './loop/import.ts';
export type { LintFinding, LintOptions, LintReport } from './loop/lint.ts';
export type { CaseReport, QuestionReport, Report } from './loop/report/types.ts';
export { compare, type Difference, type EvaluateOptions, type Evaluation, evaluate, gate } from './loop/steps.ts';
export type { Reading } from './metrics/reading.ts';
export { assertGreen, formatReport } from './report/assert.ts';
export { InputError, type Problem } from './suite/problems.ts';
export type { Limits, QuestionSettings, Settings } from './suite/settings.ts';
export { loadSuite, type Suite } from './suite/suite.ts';
export type { CaseFor, LabelOf, Questions, SettingsFor, SuiteParts } from './suite/typed.ts';

// Loaded late: production imports this file for the recorder, and must not get their lock library or its signal handlers.
export const importCases: typeof import('./loop/import.ts').importCases = async (...given) =>
  (await import('./loop/import.ts')).importCases(...given);
export const exportCases: typeof import('./loop/export.ts').exportCases = async (...given) =>
  (await import('./loop/export.ts')).exportCases(...given);
export const lint: typeof import('./loop/lint.ts').lint = async (...given) =>
  (await import('./loop/lint.ts')).lint(...given);
export const accept: typeof import('./loop/accept.ts').accept = async (...given) =>
  (await import('./loop/accept.ts')).accept(...given);
