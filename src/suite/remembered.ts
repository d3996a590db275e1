import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json' with { type: 'json' };
import { digestOf } from '../text/digest.ts';
import { ifWritable, scratchDir, scratchPath } from './files.ts';

const FOLDER = 'read';

/**
 * What `read` made of this very input the last time. Loading the YAML parser and the settings' schema takes as long
 * as judging a suite, and their input rarely changes.
 */
export async function remembered(
  suiteDir: string,
  name: string,
  input: string,
  read: () => Promise<string>,
): Promise<string> {
  // The result is part of the seal, so that a torn file is no match.
  const sealed = (result: string): string => `${digestOf(`${version}\n${input}\n${result}`)}\n${result}`;
  const stored = ifWritable(() => readFileSync(scratchPath(suiteDir, FOLDER, name), 'utf8')) ?? '';
  const last = stored.slice(stored.indexOf('\n') + 1);
  if (stored === sealed(last)) return last;
  const result = await read();
  ifWritable(() => writeFileSync(join(scratchDir(suiteDir, FOLDER), name), sealed(result)));
  return result;
}
