import { execFile } from 'node:child_process';
import { cleanEnv, ROOT } from './cli.ts';

/** Runs a script in a process of its own, with the built library as `jevreg`. */
export function withLibrary(script: string, env = {}): Promise<{ code: unknown; stdout: string; stderr: string }> {
  const source = `import * as jevreg from ${JSON.stringify(`${ROOT}dist/index.js`)};\n${script}`;
  return new Promise((resolve) =>
    execFile(process.execPath, ['--input-type=module', '-e', source], { env: cleanEnv(env) }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
    ),
  );
}
