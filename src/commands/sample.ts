import { join } from 'node:path';
import { CaseFile } from '../cases/case-file.ts';
import { readDiscarded } from '../cases/discarded.ts';
import type { MaskCounts } from '../cases/mask.ts';
import { type Known, type Survey, survey } from '../logs/draw/candidates.ts';
import { differences, type Notice } from '../logs/draw/differences.ts';
import { type Drawn, placesFor, type Reason } from '../logs/draw/draw.ts';
import { type Intake, intake } from '../logs/draw/intake.ts';
import type { Agreement } from '../logs/draw/reconcile.ts';
import { readMappings } from '../logs/read/layout.ts';
import { type LogCount, Logs, mapAdvice } from '../logs/read/logs.ts';
import type { Source } from '../model/case.ts';
import { requestedModel } from '../service/service.ts';
import { CASES_FILE, INBOX_FILE } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import { appendLines, mergeByUnion, rewriteFile, withSuiteLock } from '../suite/rewrite.ts';
import { loadDefinition } from '../suite/suite.ts';

export interface SampleOptions {
  /** `-` is standard input. */
  logs: readonly string[];
  /** Files of `actual` and `error`, joined on id. */
  actual?: readonly string[];
  /** Each as FIELD=PATH. */
  map?: readonly string[];
  /** The places, the constructed ones included. Default 200. */
  size?: number;
  seed?: number;
  /** Declares that `actual` was a person's decision. */
  actualIsLabel?: boolean;
  mask?: boolean;
  dryRun?: boolean;
  onProgress?(lines: number): void;
}

export interface SampleResult {
  seed: number;
  dryRun: boolean;
  logs: LogCount[];
  lines: number;
  unreadable: number;
  calls: number;
  /** Calls with an `error`. */
  errors: number;
  failedAttempts: number;
  /** Ids with an `actual` or an `error` but no call. */
  unmatched: number;
  /** Calls that were left out because they, or ones like them, are in the set or the inbox, or were discarded. */
  known: number;
  models: Record<string, number>;
  questions: Record<string, Agreement>;
  /** The commonest first. */
  disagreements: { question: string; actual: string; decision: string; n: number }[];
  mix: Record<Source, { places: number; drawn: number }>;
  reasons: Record<Reason, number>;
  toInbox: number;
  toCases: number;
  /** Null when masking was off. */
  masked: MaskCounts | null;
  /** The classes with the fewest cases, which the constructed places are for. */
  needed: Intake['needed'];
  notices: Notice[];
}

const MOST_DISAGREEMENTS = 50;

function countsOf(drawn: readonly Drawn[], size: number): Pick<SampleResult, 'mix' | 'reasons'> {
  const reasons = { traffic: 0, rare: 0, disagreement: 0, error: 0, nearTie: 0 };
  for (const { reason } of drawn) reasons[reason]++;
  const places = placesFor(size);
  const mix = {
    shadow: { places: places.shadow, drawn: reasons.traffic + reasons.rare },
    disagreement: { places: places.disagreement, drawn: reasons.disagreement },
    hard: { places: places.hard, drawn: reasons.error + reasons.nearTie },
    constructed: { places: places.constructed, drawn: 0 },
  };
  return { mix, reasons };
}

function checkHasCalls({ counts, findings }: Logs, { reconciliation }: Survey): void {
  if (reconciliation.calls + reconciliation.failedAttempts > 0) return;
  const file = counts[0]?.file;
  if (counts.every(({ lines }) => lines === 0)) throw new InputError({ file, cause: 'The log is empty.' });
  throw new InputError({ file, cause: 'No line of the log has a state.', fix: mapAdvice(findings.keys) });
}

/** Draws cases from shadow logs into the inbox. */
export async function sample(folder: string, options: SampleOptions): Promise<SampleResult> {
  const { size = 200, seed = 1, actualIsLabel = false, mask = true, dryRun = false, onProgress } = options;
  const suite = await loadDefinition(folder);
  const { dir, questions, leftOut } = suite;
  const mappings = readMappings(
    options.map ?? [],
    questions.map(({ id }) => id),
  );
  const files = [CASES_FILE, INBOX_FILE].map((name) => new CaseFile(join(dir, name), suite));
  const readKnown = (): Known => ({
    cases: files.flatMap((file) => [...file.read().values()]),
    discarded: readDiscarded(dir),
  });
  const before = readKnown();
  const logs = new Logs(dir, { questions, mappings, seed });
  try {
    await logs.read({ files: options.logs, outcomeFiles: options.actual ?? [], onProgress });
    const found = survey(logs, questions, before, size);
    checkHasCalls(logs, found);
    const take = (): Intake =>
      intake({ logs, questions, candidates: found.candidates, known: readKnown(), size, seed, actualIsLabel, mask });
    const taken = dryRun
      ? take()
      : await withSuiteLock(dir, () => {
          const result = take();
          if (result.drawn.length > 0) mergeByUnion(dir);
          rewriteFile(join(dir, CASES_FILE), (text) => appendLines(text, result.labelled));
          rewriteFile(join(dir, INBOX_FILE), (text) => appendLines(text, result.waiting));
          return result;
        });

    const { reconciliation, unmatched, known } = found;
    const { calls, errors, failedAttempts } = reconciliation;
    const agreements = questions.map((_, position) => reconciliation.agreement(position));
    return {
      seed,
      dryRun,
      logs: logs.counts,
      lines: logs.counts.reduce((sum, log) => sum + log.lines, 0),
      unreadable: logs.counts.reduce((sum, log) => sum + log.unreadable, 0),
      calls,
      errors,
      failedAttempts,
      unmatched,
      known,
      models: Object.fromEntries(logs.findings.models),
      questions: Object.fromEntries(questions.map(({ id }, position) => [id, agreements[position]!])),
      disagreements: questions
        .flatMap((_, position) => reconciliation.disagreements(position, MOST_DISAGREEMENTS))
        .sort((a, b) => b.n - a.n)
        .slice(0, MOST_DISAGREEMENTS)
        .map(({ position, actual, decision, n }) => {
          const { id, options: labels } = questions[position]!;
          return { question: id, actual: labels[actual]!, decision: labels[decision]!, n };
        }),
      ...countsOf(taken.drawn, size),
      toInbox: taken.waiting.length,
      toCases: taken.labelled.length,
      masked: mask ? taken.masked : null,
      needed: taken.needed,
      notices: differences(logs, { questions, leftOut, model: requestedModel(suite.settings), mappings, agreements }),
    };
  } finally {
    logs.close();
  }
}
