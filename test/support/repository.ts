import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { cleanEnv } from './cli.ts';
import { serve, wireReply } from './server.ts';

export function git(dir, ...words) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const env = cleanEnv({ GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });
  return execFileSync('git', [...identity, ...words], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commit(dir) {
  git(dir, 'add', '-A');
  git(dir, 'commit', '--allow-empty', '-m', 'change');
  return git(dir, 'rev-parse', 'HEAD');
}

/** Removes every trace of a suite's releases. */
export function startAfresh(dir) {
  for (const name of ['baselines', 'CHANGELOG.md']) rmSync(join(dir, name), { recursive: true });
}

/** Twelve cases: t0 to t5 are billing, t6 to t11 are sales. */
export const CASES = Array.from({ length: 12 }, (_, at) => ({
  id: `t${at}`,
  state: `t${at}`,
  labels: { route: at < 6 ? 'billing' : 'sales', spam: 0 },
}));

/** The route question, worded so that `wordedService` gets the named cases wrong. */
export function missing(...ids) {
  return {
    route: {
      type: 'choice',
      instructions: `Miss ${ids.join(' ')} only`,
      criteria: { billing: 'Money', sales: 'Buying' },
    },
    spam: { type: 'noul', instructions: 'Spam?' },
  };
}

/** Answers `CASES` as the wording of `missing` says. Set `model` to change the version that it names; a held request gets no reply. */
export async function wordedService(isHeld = (_request) => false) {
  const held = [];
  const service = await serve((request, response) => {
    if (isHeld(request)) return void held.push(response);
    const { state } = request.body;
    const decide = ({ type, instructions }) => {
      const isWrong = instructions.split(' ').includes(state);
      return type === 'noul' ? 0.01 : Number(state.slice(1)) < 6 !== isWrong ? { billing: 1 } : { sales: 1 };
    };
    return wireReply(request, decide, service.model);
  });
  onTestFinished(service.close);
  const waiting = () => held.filter(({ destroyed }) => !destroyed).length;
  return Object.assign(service, { waiting, model: 'jev-1.14.0', env: { TYPESAFE_BASE_URL: service.url } });
}
