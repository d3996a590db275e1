import { execFileSync } from 'node:child_process';
import { type Baseline, type Release, readBaseline, readRelease } from '../suite/baseline-format.ts';
import { BASELINES_DIR, byAge, findRelease, isBaselineName, latestOf, openBaseline } from '../suite/baselines.ts';
import { LIMITS } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { quote, some } from '../text/words.ts';

export interface Target {
  baselines: Baseline[];
  /** The suite's releases that the target does not have. */
  since: Release[];
}

function git(dir: string, ...words: string[]): Buffer {
  return execFileSync('git', words, { cwd: dir, maxBuffer: LIMITS.fileBytes, stdio: ['ignore', 'pipe', 'pipe'] });
}

function commitOf(dir: string, ref: string, releases: readonly Release[]): string {
  try {
    return git(dir, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`).toString().trim();
  } catch {
    const names = releases.map(({ release }) => release).reverse();
    const fix = `${names.length > 0 ? `The releases are ${some(names)}. ` : ''}In CI, fetch the branch first.`;
    throw new InputError({ cause: `${quote(ref)} is neither a release nor a git ref.`, fix });
  }
}

function inGit(dir: string, ref: string, releases: readonly Release[]): Target {
  const commit = commitOf(dir, ref, releases);
  const paths = git(dir, 'ls-tree', '-z', '--name-only', commit, `${BASELINES_DIR}/`).toString().split('\0');
  const files = new Map(
    paths
      .filter((path) => isBaselineName(path.slice(BASELINES_DIR.length + 1)))
      .map((path) => [path, `${ref}:${path}`]),
  );
  const bytes = (path: string): Buffer => git(dir, 'cat-file', 'blob', `${commit}:./${path}`);
  const pathOf = ({ release }: Release): string => `${BASELINES_DIR}/${release}.jsonl`;
  // A release's name holds a digest of its content, so one that is in the checkout too need not be read from git.
  const there = Array.from(
    files,
    ([path, shown]) => releases.find((release) => pathOf(release) === path) ?? readRelease(bytes(path), shown),
  );
  return {
    baselines: latestOf(there.sort(byAge)).map((release) =>
      readBaseline(bytes(pathOf(release)), `${ref}:${pathOf(release)}`),
    ),
    since: releases.filter((release) => !there.includes(release)),
  };
}

/** The baselines that `--against` names: a release, or the latest ones at a git ref. */
export function findTarget(dir: string, against: string, releases: readonly Release[]): Target {
  const release = findRelease(releases, against);
  if (!release) return inGit(dir, against, releases);
  return { baselines: [openBaseline(dir, release.release)], since: releases.slice(releases.indexOf(release) + 1) };
}
