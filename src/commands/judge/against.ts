import { execFileSync } from 'node:child_process';
import { posix } from 'node:path';
import { message } from '../../model/message.ts';
import type { Baseline, Release } from '../../model/release.ts';
import { readBaseline, readRelease } from '../../suite/baseline-format.ts';
import {
  BASELINES_DIR,
  baselineFile,
  byAge,
  findRelease,
  isBaselineName,
  latestOf,
  openBaseline,
} from '../../suite/baselines.ts';
import { readBytes } from '../../suite/files.ts';
import { LIMITS } from '../../suite/limits.ts';
import { InputError } from '../../suite/problems.ts';
import { shortlist } from '../../text/lists.ts';

export interface Target {
  /** As the user typed it. */
  name: string;
  baselines: Baseline[];
  /** The suite's releases that the target does not have. */
  since: Release[];
  /** The target's releases that the suite does not have, and those that it has with other content. */
  missing: string[];
  rewritten: string[];
  /** The suite's folder at the target, if it has moved since. */
  movedFrom?: string;
}

function git(dir: string, ...words: string[]): Buffer {
  return execFileSync('git', words, { cwd: dir, maxBuffer: LIMITS.fileBytes, stdio: ['ignore', 'pipe', 'pipe'] });
}

function commitOf(dir: string, ref: string, releases: readonly Release[]): string {
  try {
    return git(dir, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`).toString().trim();
  } catch (error) {
    const { stderr, code } = error as { stderr?: Buffer; code?: string };
    const complaint = stderr?.toString().split('\n')[0];
    const failure = complaint ? message('against.gitFailed', { complaint }) : message('against.fetchFirst');
    const hint = code === 'ENOENT' ? message('against.noGit') : failure;
    const names = shortlist(releases.map(({ release }) => release).reverse());
    throw new InputError({
      cause: message('against.unknown', { name: ref }),
      fix: message('against.advice', { releases: names, hint }),
    });
  }
}

interface GitFile {
  /** From the top of the repository. */
  path: string;
  blob: string;
}

function archivedIn(dir: string, commit: string, ...where: string[]): GitFile[] {
  const entries = git(dir, 'ls-tree', '-z', '--full-name', commit, ...where).toString();
  return Array.from(entries.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g), ([, blob = '', path = '']) => ({
    blob,
    path,
  })).filter(({ path }) => isBaselineName(posix.basename(path)));
}

/** Where the baselines were, if one folder of them has gone since the commit. Moving a suite must not clear its past. */
function formerFolder(dir: string, commit: string): string | undefined {
  const flags = ['-z', '--name-only', '--no-renames', '--no-relative', '--diff-filter=D'];
  const gone = git(dir, 'diff', ...flags, commit, '--', `:(top,glob)**/${BASELINES_DIR}/*.jsonl`).toString();
  const paths = gone.split('\0').filter((path) => /\/\d{4,}-\w{6}\.jsonl$/.test(path));
  const folders = new Set(paths.map(posix.dirname));
  return folders.size === 1 ? [...folders][0] : undefined;
}

function inGit(dir: string, ref: string, releases: readonly Release[]): Target {
  const commit = commitOf(dir, ref, releases);
  const here = archivedIn(dir, commit, `${BASELINES_DIR}/`);
  const former = here.length === 0 ? formerFolder(dir, commit) : undefined;
  const archived = former === undefined ? here : archivedIn(dir, commit, '--full-tree', `${former}/`);
  const bytesOf = ({ blob }: GitFile): Buffer => git(dir, 'cat-file', 'blob', blob);
  const files = releases.map(({ release }) => baselineFile(dir, release));
  const blobs =
    files.length === 0
      ? []
      : git(dir, 'hash-object', '--', ...files)
          .toString()
          .split('\n');
  const sources = new Map<Release, GitFile>();
  const [missing, rewritten]: [string[], string[]] = [[], []];
  for (const entry of archived) {
    const same = releases[blobs.indexOf(entry.blob)];
    const release = same ?? readRelease(bytesOf(entry), `${ref}:${entry.path}`);
    sources.set(release, entry);
    if (same) continue;
    // The checksum at the end is the same whichever line ends a checkout has.
    const checksum = (bytes: Buffer): string => bytes.subarray(-200).toString().trimEnd().slice(-66);
    if (!releases.some((own) => own.release === release.release)) missing.push(release.release);
    else if (checksum(readBytes(baselineFile(dir, release.release))) !== checksum(bytesOf(entry)))
      rewritten.push(release.release);
  }
  const there = [...sources.keys()].sort(byAge);
  return {
    name: ref,
    baselines: latestOf(there)
      .flatMap((release) => sources.get(release) ?? [])
      .map((entry) => readBaseline(bytesOf(entry), `${ref}:${entry.path}`)),
    since: releases.filter(({ release }) => !there.some((old) => old.release === release)),
    missing,
    rewritten,
    movedFrom: former && posix.dirname(former),
  };
}

/** The baselines that `--against` names: a release, or the latest ones at a git ref. */
export function findTarget(dir: string, against: string, releases: readonly Release[]): Target {
  const release = findRelease(releases, against);
  if (!release) return inGit(dir, against, releases);
  const since = releases.slice(releases.indexOf(release) + 1);
  return { name: against, baselines: [openBaseline(dir, release.release)], since, missing: [], rewritten: [] };
}

/** Whether the target's latest baselines are the suite's own. */
export function isOwnLatest({ since, missing, rewritten }: Target): boolean {
  return since.length + missing.length + rewritten.length === 0;
}
