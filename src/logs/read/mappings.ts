import { didYouMean, type Message, message } from '../../model/message.ts';
import { InputError } from '../../suite/problems.ts';

export const LOG_FIELDS = ['id', 'time', 'state', 'model', 'answers', 'actual', 'error'] as const;
export type LogField = (typeof LOG_FIELDS)[number];

/** The ways to take a first step into a line. There are several, because a key may itself hold dots. */
export type FieldPath = { key: string; rest: FieldPath | undefined }[];

export function parsePath(text: string): FieldPath {
  const steps = text
    .replace(/^\$?\./, '')
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.');
  // It is built from the last step back, so that paths share their ends.
  return steps.reduceRight<FieldPath>(
    (after, step) => [
      { key: step, rest: after.length > 0 ? after : undefined },
      ...after.map(({ key, rest }) => ({ key: `${step}.${key}`, rest })),
    ],
    [],
  );
}

/** One `--map`. `part` is the name in `state.NAME`, `answers.NAME` or `actual.NAME`. */
export interface LogMapping {
  field: LogField;
  part: string | undefined;
  written: string;
  path: FieldPath;
}

function readMapping(flag: string, questionIds: readonly string[]): LogMapping {
  const refusal = (cause: Message, fix: Message): InputError =>
    new InputError({ cause: message('logMap.refused', { flag, cause }), fix });
  const [, name = '', part, written] = /^([^.=]+)(?:\.([^=]+))?=(.+)$/s.exec(flag) ?? [];
  if (written === undefined) throw refusal(message('logMap.notAPair'), message('logMap.example'));
  const field = LOG_FIELDS.find((known) => known === name);
  if (!field && questionIds.includes(name)) throw refusal(message('logMap.noSide'), message('logMap.sides', { name }));
  if (!field) throw refusal(message('logMap.noSuchField', { name }), didYouMean(name, LOG_FIELDS));
  if (part !== undefined && field !== 'state') {
    if (field !== 'answers' && field !== 'actual')
      throw refusal(message('logMap.noParts', { field }), message('logMap.mapWhole', { field }));
    if (!questionIds.includes(part))
      throw refusal(message('common.noSuchQuestion', { name: part }), didYouMean(part, questionIds));
  }
  return { field, part, written, path: parsePath(written) };
}

export function readMappings(flags: readonly string[], questionIds: readonly string[]): LogMapping[] {
  return flags.map((flag) => readMapping(flag, questionIds));
}
