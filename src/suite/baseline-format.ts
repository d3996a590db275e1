import { hash } from 'node:crypto';
import { type Answer, answerText, readAnswer } from '../model/answer.ts';
import { labelValue, optionNamed } from '../model/label.ts';
import { readQuestion } from '../model/question-text.ts';
import type { RuledQuestion } from '../model/rules.ts';
import type { AnsweredCase, Run } from '../model/run.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import { decodeText } from './files.ts';
import { InputError } from './problems.ts';
import { CONFLICT_MARKER } from './slips.ts';

/**
 * A baseline is JSONL, so that a diff shows one case a line: a header, a line per question, a line per case, and a
 * checksum of all those.
 */
const BASELINE_FORMAT = 1;

/** The decision to release, as the changelog tells it. */
export interface Release {
  release: string;
  parents: string[];
  date: string;
  /** What the gate said when this was accepted. */
  verdict: string;
  forced: boolean;
  reason: string | null;
  model: string | null;
  costChange: number;
  /** Sentences, by what they are about. */
  record: Record<'changed' | 'won' | 'lost' | 'cases' | 'review' | 'figures', string[]>;
}

export interface Baseline extends Release, Run {}

/** Kept for people who read the file; jevreg computes its own figures from the answers. */
export type Summary = Record<string, unknown>;

const checksumLine = (body: string | Uint8Array): string => `{"sha256":"${hash('sha256', body)}"}`;

function caseText(
  questions: readonly RuledQuestion[],
  { id, digest, labels, source, pinned, skip, answers }: AnsweredCase,
): JsonText {
  const labelled: [string, JsonText][] = [];
  const answered: [string, JsonText][] = [];
  for (const [position, question] of questions.entries()) {
    const [label, draws] = [labels[position], answers[position]];
    if (label !== undefined) labelled.push([question.id, JSON.stringify(labelValue(question, label))]);
    if (draws) answered.push([question.id, `[${draws.map((answer) => answerText(question, answer)).join(',')}]`]);
  }
  const facts = JSON.stringify({ case: id, state: digest, source, pinned: pinned || undefined, skip });
  return `${facts.slice(0, -1)},"labels":${objectText(labelled)},"answers":${objectText(answered)}}`;
}

export function baselineText({ questions, cases, ...header }: Baseline, summaries: readonly Summary[]): string {
  const lines = [
    JSON.stringify({ format: BASELINE_FORMAT, ...header }),
    ...questions.map(({ id, text, rules }, position) =>
      objectText([
        ['question', JSON.stringify(id)],
        ['definition', text],
        ['rules', JSON.stringify(rules)],
        ['summary', JSON.stringify(summaries[position])],
      ]),
    ),
  ];
  const body = `${lines.concat(cases.map((item) => caseText(questions, item))).join('\n')}\n`;
  return `${body}${checksumLine(body)}\n`;
}

function damaged(file: string, cause = 'This baseline is damaged, or was edited.', line?: number): InputError {
  return new InputError({ file, line, cause, fix: 'Baselines are never edited: restore this one from git.' });
}

/** The lines above the checksum, once the file is known to be whole and of a format that this version reads. */
function verifiedBody(bytes: Uint8Array, file: string): string {
  let text = decodeText(bytes, file, { fix: 'Restore this baseline from git.' });
  // git may check the file out with Windows line ends.
  if (text.includes('\r')) text = text.replaceAll('\r\n', '\n');
  const format = Number(/"format":\s*(\d+)/.exec(text.slice(0, 100))?.[1]);
  if (format > BASELINE_FORMAT) {
    const cause = `This baseline is in format ${format}, from a newer jevreg; this one reads format ${BASELINE_FORMAT}.`;
    throw new InputError({ file, cause, fix: 'Upgrade jevreg.' });
  }
  text = text.trimEnd();
  const body = text.slice(0, text.lastIndexOf('\n') + 1);
  if (format === BASELINE_FORMAT && text.slice(body.length) === checksumLine(body)) return body;
  const marker = CONFLICT_MARKER.exec(text);
  if (!marker) throw damaged(file);
  throw damaged(file, 'This baseline has merge-conflict markers.', text.slice(0, marker.index).split('\n').length);
}

export function readRelease(bytes: Uint8Array, file: string): Release {
  const body = verifiedBody(bytes, file);
  const { release, parents, date, verdict, forced, reason, model, costChange, record } = JSON.parse(
    body.slice(0, body.indexOf('\n')),
  );
  return { release, parents, date, verdict, forced, reason, model, costChange, record };
}

interface CaseLine extends Pick<AnsweredCase, 'source' | 'skip'> {
  case: string;
  state: string;
  pinned?: true;
  labels: Record<string, string | number>;
  answers: Record<string, unknown[]>;
}

export function readBaseline(bytes: Uint8Array, file: string): Baseline {
  const [header, ...lines] = verifiedBody(bytes, file).trimEnd().split('\n');
  const questions: RuledQuestion[] = [];
  const cases: AnsweredCase[] = [];
  for (const line of lines) {
    if (line.startsWith('{"question"')) {
      const { question: id, rules } = JSON.parse(line);
      questions.push({ ...readQuestion(id, new Map(members(line)).get('definition')!), rules });
      continue;
    }
    const stored: CaseLine = JSON.parse(line);
    const labels = questions.map((question) => {
      const label = own(stored.labels, question.id);
      return label === undefined ? undefined : optionNamed(question, String(label));
    });
    const answers = questions.map((question) =>
      own(stored.answers, question.id)?.map((given): Answer => {
        const answer = readAnswer(question, given);
        if (typeof answer === 'string') throw damaged(file);
        return answer;
      }),
    );
    const { source, skip } = stored;
    cases.push({
      id: stored.case,
      digest: stored.state,
      labels,
      source,
      pinned: stored.pinned === true,
      skip,
      answers,
    });
  }
  const { format: _, ...release } = JSON.parse(header!);
  return { ...release, questions, cases };
}
