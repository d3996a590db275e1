import { hash } from 'node:crypto';
import { type Answer, answerText, readAnswer } from '../model/answer.ts';
import type { CaseFacts } from '../model/case.ts';
import { type Label, type Labels, type LabelValue, labelValue, readAnyLabel } from '../model/label.ts';
import type { Memory } from '../model/memory.ts';
import { isMessage, type Message, message } from '../model/message.ts';
import { readQuestion } from '../model/question-text.ts';
import { type Baseline, fingerprintOf, mapRecord, type Release } from '../model/release.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { observationOf, type Run, setAnswers } from '../model/run.ts';
import { observeTraces } from '../model/traced-run.ts';
import { digestOf } from '../text/digest.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import { isNonEmpty } from '../text/lists.ts';
import {
  type StoredTrace,
  storedWordings,
  TraceReader,
  traceText,
  WORDING_LINE,
  withoutDetails,
  wordingLines,
} from './baseline-traces.ts';
import { decodeText } from './files.ts';
import { InputError } from './problems.ts';
import { CONFLICT_MARKER } from './slips.ts';

// A baseline is JSONL, so that a diff shows one case a line: a header, a line per question, a line per case, a line
// per question with what is remembered of earlier releases, and a checksum of all those.

/** The format that is written. Format 1 has no memory, and its record holds English sentences in place of messages. */
const BASELINE_FORMAT = 2;

type Header = Omit<Baseline, 'questions' | 'cases' | 'observations' | 'memory' | 'fingerprint' | 'traces'> & {
  application?: true;
};

interface StoredFacts extends Pick<CaseFacts, 'source' | 'skip'> {
  case: string;
  state: string;
  pinned?: true;
  weight?: number;
}

interface StoredCaseLine extends StoredFacts {
  labels: Record<string, LabelValue>;
  answers: Record<string, unknown[]>;
}

/** Its labels are by the names of their options, which may be any that the application offers. */
interface StoredApplicationCase extends StoredFacts, Partial<StoredTrace> {
  labels: Record<string, Label>;
}

const checksumLine = (body: string): string => `{"sha256":"${hash('sha256', body)}"}`;

function caseText(run: Run, { id, digest, labels, source, pinned, skip, weight }: CaseFacts): JsonText {
  const labelled: [string, JsonText][] = [];
  const answered: [string, JsonText][] = [];
  for (const question of run.traces ? [] : run.questions) {
    const label = labels.get(question.id);
    const answers = observationOf(run, question.id, id)?.answers.map((answer) => answerText(question, answer));
    if (label !== undefined) labelled.push([question.id, JSON.stringify(labelValue(question, label))]);
    if (answers) answered.push([question.id, `[${answers.join(',')}]`]);
  }
  const facts = JSON.stringify({
    case: id,
    state: digest,
    source,
    pinned: pinned || undefined,
    skip,
    weight: weight === 1 ? undefined : weight,
  });
  if (run.traces) {
    const trace = run.traces.get(id);
    const named = objectText(Array.from(labels, ([question, label]) => [question, JSON.stringify(label)]));
    return `${facts.slice(0, -1)},"labels":${named}${trace ? `,${traceText(trace, run)}` : ''}}`;
  }
  return `${facts.slice(0, -1)},"labels":${objectText(labelled)},"answers":${objectText(answered)}}`;
}

/** A question's summary is for people who read the file; jevreg computes its own figures from the answers. */
export function baselineText(given: Baseline, summaryOf: (question: string) => object): string {
  const baseline = { ...given, traces: withoutDetails(given) };
  const { questions, cases, observations: _, fingerprint: _derived, memory, traces, ...header } = baseline;
  const wordings = storedWordings(baseline);
  const lines = [
    JSON.stringify({ format: BASELINE_FORMAT, ...header, application: traces && true }),
    ...questions.map(({ id, text, rules }) =>
      objectText([
        ['question', JSON.stringify(id)],
        ['definition', wordings.get(digestOf(text)) ?? text],
        ['rules', JSON.stringify(rules)],
        ['summary', JSON.stringify(summaryOf(id))],
      ]),
    ),
    ...wordingLines(wordings),
  ];
  const remembered = Array.from(memory, ([question, own]) => JSON.stringify({ memory: question, ...own }));
  const body = `${[...lines, ...cases.map((item) => caseText(baseline, item)), ...remembered].join('\n')}\n`;
  return `${body}${checksumLine(body)}\n`;
}

function damaged(file: string, cause = message('baseline.damaged'), line?: number): InputError {
  return new InputError({ file, line, cause, fix: message('baseline.neverEdited') });
}

/** The lines above the checksum, once the file is known to be whole and of a format that this version reads. */
function verifiedBody(bytes: Uint8Array, file: string): string {
  let text = decodeText(bytes, file, { fix: message('baseline.restore') });
  // git may check the file out with Windows line ends.
  if (text.includes('\r')) text = text.replaceAll('\r\n', '\n');
  const format = Number(/"format":\s*(\d+)/.exec(text.slice(0, 100))?.[1]);
  if (format > BASELINE_FORMAT) {
    const cause = message('baseline.newerFormat', { format, known: BASELINE_FORMAT });
    throw new InputError({ file, cause, fix: message('baseline.upgrade') });
  }
  text = text.trimEnd();
  const body = text.slice(0, text.lastIndexOf('\n') + 1);
  if (format >= 1 && text.slice(body.length) === checksumLine(body)) return body;
  const marker = CONFLICT_MARKER.exec(text);
  if (!marker) throw damaged(file);
  throw damaged(file, message('baseline.conflictMarkers'), text.slice(0, marker.index).split('\n').length);
}

function readHeader(body: string): Header {
  const { format: _, ...header } = JSON.parse(body.slice(0, body.indexOf('\n')));
  const record = mapRecord(header.record, (stored: string | Message) =>
    typeof stored === 'string' ? message('common.verbatim', { text: stored }) : stored,
  );
  return { boxes: [], ...header, record };
}

function readQuestionLines(body: string, file: string): RuledQuestion[] {
  const end = body.indexOf('\n{"case"');
  const lines = body.slice(0, end < 0 ? undefined : end).split('\n');
  return lines
    .filter((line) => line.startsWith('{"question"'))
    .map((line) => {
      const { question: id, rules } = JSON.parse(line);
      const definition = new Map(members(line)).get('definition');
      if (definition === undefined) throw damaged(file);
      return { ...readQuestion(id, definition), rules };
    });
}

export function readRelease(bytes: Uint8Array, file: string): Release {
  const body = verifiedBody(bytes, file);
  const header = readHeader(body);
  const { release, parents, date, verdict, forced, reason, model, costChange, record, stoppedBy } = header;
  const fingerprint = fingerprintOf({ ...header, questions: readQuestionLines(body, file) });
  return { release, parents, date, verdict, forced, reason, model, costChange, record, stoppedBy, fingerprint };
}

function readMemory(lines: readonly string[]): Memory {
  return new Map(lines.map((line) => JSON.parse(line)).map(({ memory: question, ...own }) => [question, own]));
}

function factsOf(
  { case: id, state: digest, source, pinned, skip, weight = 1 }: StoredFacts,
  labels: Labels,
): CaseFacts {
  return { id, digest, labels, source, pinned: pinned === true, skip, weight };
}

function readApplicationCase(line: string, run: Run, reader: TraceReader): CaseFacts {
  const stored: StoredApplicationCase = JSON.parse(line);
  const { outputs, calls } = stored;
  if (outputs && calls) run.traces?.set(stored.case, reader.read({ outputs, calls }));
  return factsOf(stored, new Map(Object.entries(stored.labels)));
}

function readCaseLine(line: string, run: Run, file: string): CaseFacts {
  const stored: StoredCaseLine = JSON.parse(line);
  const labels = new Map<string, Label>();
  const item = factsOf(stored, labels);
  for (const question of run.questions) {
    const label = readAnyLabel(question, own(stored.labels, question.id));
    if (label !== undefined) labels.set(question.id, label);
    const answers = own(stored.answers, question.id)?.map((given): Answer => {
      const answer = readAnswer(question, given);
      if (isMessage(answer)) throw damaged(file);
      return answer;
    });
    if (isNonEmpty(answers)) setAnswers(run, item, question, answers);
  }
  return item;
}

export function readBaseline(bytes: Uint8Array, file: string): Baseline {
  const body = verifiedBody(bytes, file);
  const { application, ...header } = readHeader(body);
  const version = { ...header, questions: readQuestionLines(body, file) };
  const cases: CaseFacts[] = [];
  const remembered: string[] = [];
  let memory: Memory | undefined;
  const baseline: Baseline = {
    ...version,
    fingerprint: fingerprintOf(version),
    cases,
    observations: new Map(),
    ...(application && { traces: new Map() }),
    // Parsed when it is read, since a check of an unchanged suite never reads it.
    get memory() {
      memory ??= readMemory(remembered);
      return memory;
    },
  };
  const reader = application && new TraceReader(baseline, () => damaged(file));
  for (const line of body.split('\n')) {
    if (line.startsWith('{"case"'))
      cases.push(reader ? readApplicationCase(line, baseline, reader) : readCaseLine(line, baseline, file));
    else if (line.startsWith(WORDING_LINE)) reader?.addWording(line);
    else if (line.startsWith('{"memory"')) remembered.push(line);
  }
  if (application) observeTraces(baseline);
  return baseline;
}
