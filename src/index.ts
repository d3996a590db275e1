export { type CallId, createRecorder, type Recorder, type RecorderOptions } from './curate/record/recorder.ts';
export { InputError, type Problem } from './suite/problems.ts';
export type { Limits, QuestionSettings, Settings } from './suite/settings.ts';
export { loadSuite, type Suite } from './suite/suite.ts';
