import { join } from 'node:path';
import { duplicates, personalDetails } from '../cases/lint/cases.ts';
import { coverage, protection } from '../cases/lint/classes.ts';
import { type Flaw, RULES, type Rule, type Subject } from '../cases/lint/rules.ts';
import { mix, size } from '../cases/lint/size.ts';
import { catchAlls, pastedCases, pinnedModel } from '../cases/lint/wording.ts';
import { didYouMean, type Problem } from '../model/message.ts';
import { requestedModel } from '../service/service.ts';
import { latestBaselines } from '../suite/baselines.ts';
import { readCases } from '../suite/cases.ts';
import { type Document, isModule, readDocument } from '../suite/document.ts';
import { CASES_FILE, INBOX_FILE, readTextIfAny } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import { loadSuite, type Suite } from '../suite/suite.ts';
import { quote } from '../text/strings.ts';

const CHECKS = [size, mix, coverage, protection, duplicates, personalDetails, pastedCases, catchAlls, pinnedModel];

export interface LintOptions {
  /** Rules to leave out. */
  allow?: readonly string[];
}

export interface LintFinding extends Problem {
  rule: Rule;
  severity: 'error' | 'warning';
  fix: string;
}

export interface LintReport {
  cases: number;
  errors: number;
  warnings: number;
  /** Errors first. */
  findings: LintFinding[];
}

/** Turns a flaw's place into a file and a line. A module has no lines to give. */
function locator(suite: Suite): (place: Flaw['place']) => Promise<Pick<Problem, 'file' | 'line'>> {
  const documents = new Map<string, Document>();
  return async (place) => {
    if (!('path' in place)) {
      return { file: join(suite.dir, place.in === 'cases' ? CASES_FILE : INBOX_FILE), line: place.line };
    }
    const file = place.in === 'questions' ? suite.questionsFile : suite.settingsFile;
    const isUnset = place.in === 'settings' && suite.settings.model === undefined;
    if (file === undefined || isModule(file) || isUnset) return { file };
    if (!documents.has(file)) documents.set(file, await readDocument(file, suite.dir));
    return { file, line: await documents.get(file)!.lineOf(place.path) };
  };
}

/** Says whether the suite is a good regression set. It asks no model. */
export async function lint(dir = '.', { allow = [] }: LintOptions = {}): Promise<LintReport> {
  const names = Object.keys(RULES);
  const unknown = allow.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InputError({ cause: `There is no rule ${quote(unknown)}.`, fix: didYouMean(unknown, names) });
  }
  const suite = await loadSuite(dir);
  const { questions, leftOut, cases } = suite;
  const inboxFile = join(suite.dir, INBOX_FILE);
  const subject: Subject = {
    questions,
    cases,
    judged: cases.filter(({ skip, labels }) => skip === undefined && labels.some((label) => label !== undefined)),
    inbox: readCases(readTextIfAny(inboxFile), { file: inboxFile, questions, leftOut }),
    baselines: latestBaselines(suite.dir),
    model: requestedModel(suite.settings),
  };
  const flaws = CHECKS.flatMap((check) => [...check(subject)]).filter(({ rule }) => !allow.includes(rule));
  const locate = locator(suite);
  const findings: LintFinding[] = [];
  for (const { rule, place, cause, fix } of flaws) {
    findings.push({ rule, severity: RULES[rule], ...(await locate(place)), cause, fix });
  }
  findings.sort((a, b) => names.indexOf(a.rule) - names.indexOf(b.rule) || (a.line ?? 0) - (b.line ?? 0));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { cases: cases.length, errors, warnings: findings.length - errors, findings };
}
