import type { QuestionReport, Report } from '../commands/report/types.ts';
import type { Bucket } from '../metrics/calibration.ts';
import type { ClassReading } from '../metrics/confusion.ts';
import type { Reading } from '../metrics/reading.ts';
import type { Interval } from '../metrics/statistics.ts';
import { type Message, message } from '../model/message.ts';
import type { Reason } from '../model/reason.ts';
import { TYPES } from '../model/types/index.ts';
import { own } from '../text/json-text.ts';
import { fixed, round } from '../text/numbers.ts';

// What the terminal, Markdown, JUnit and HTML all say of a report. Nothing here is escaped yet.

export interface ListedQuestion extends QuestionReport {
  id: string;
}

/** In the suite's order. */
export function listQuestions({ questions, questionIds }: Report): ListedQuestion[] {
  return questionIds.flatMap((id) => {
    const question = own(questions, id);
    // A spread would work out the figures by source and tag, which are getters.
    return question ? [Object.assign(Object.create({}, Object.getOwnPropertyDescriptors(question)), { id })] : [];
  });
}

export interface ListedClass extends ClassReading {
  label: string;
}

/** In the order of the question's options. */
export function classesIn({ options, classes }: QuestionReport): ListedClass[] {
  return options.flatMap(({ label }) => {
    const reading = own(classes, label);
    return reading ? [{ ...reading, label }] : [];
  });
}

/** For a list that mixes the findings of several questions. */
export function namedFindings({ id, findings }: ListedQuestion): Message[] {
  return findings.map((detail) => message('gate.aboutQuestion', { question: id, detail }));
}

/** The baseline's reading, unless there are unpaired cases: then it is of another set than today's figures. */
export function earlierOf({ paired, n }: QuestionReport): Reading | undefined {
  return paired?.after.n === n ? paired.before : undefined;
}

/** Empty where no case has a source, since the one row would repeat the question's. */
export function readingsBySource({ bySource }: QuestionReport): QuestionReport['bySource'] {
  return bySource.some(({ source }) => source !== null) ? bySource : [];
}

export const intervalText = (interval: Interval | null): string =>
  interval ? `${Math.round(interval[0] * 100)}–${Math.round(interval[1] * 100)}%` : '–';

export const costText = (cost: number | null): string => (cost === null ? '–' : String(round(cost, 1)));

export const spanOf = ({ from }: Bucket): string => `${fixed(from, 1)}–${fixed(from + 0.1, 1)}`;

/** The reasons to list under the summary, which already gives the cost. */
export function listedReasons({ reasons }: Report): Report['reasons'] {
  return reasons.filter(({ kind }) => kind !== 'cost');
}

/** The name that instructions such as "critical when …; high when …" give to the level with this description. */
function levelWord(instructions: string, description: string): string | undefined {
  const words = (text: string): string[] => text.toLowerCase().match(/[\u4e00-\u9fff]|[a-z]{4,}/g) ?? [];
  const described = words(description);
  const matches = instructions.split(/[.;?\n。；？]/).flatMap((clause) => {
    const [, name, rest] = /^\s*([^\s:：]{1,20})(?: (?:when|for|if|means) |[:：])(.*)/.exec(clause) ?? [];
    const used = new Set(words(rest ?? ''));
    return name && described.filter((word) => used.has(word)).length > described.length * 0.6 ? [name] : [];
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/** What a Score level stands for, since its number says nothing. */
export function describeLevel(
  { questions }: Report,
  { question, label }: Pick<Reason, 'question' | 'label'>,
): { label: string; name?: string; description: string } | undefined {
  const about = question === null ? undefined : own(questions, question);
  if (!about || TYPES[about.type].options !== 'numbered' || label === null) return undefined;
  const description = about.options.find((option) => option.label === label)?.description;
  if (!description) return undefined;
  return { label, name: levelWord(about.instructions ?? '', description), description };
}

export function levelMeaning(report: Report, about: Pick<Reason, 'question' | 'label'>): Message | undefined {
  const level = describeLevel(report, about);
  return level && message('phrase.levelMeaning', level);
}

export function costMessage({ costChange, costChangeBySource }: Report): Message {
  const hasSources = costChangeBySource.some(({ source }) => source !== null);
  return message('phrase.netCost', { costChange: costChange ?? 0, bySource: hasSources ? costChangeBySource : [] });
}

export function usageMessage(usage: Pick<Report, 'requests' | 'inputTokens' | 'dollars'>): Message {
  return message('phrase.usage', { requests: usage.requests, tokens: usage.inputTokens, dollars: usage.dollars });
}

/** A case's text for one short line: the longest of its fields first, and without their names. */
export function excerpt(text: string): string {
  const fields = text.split(/(?:^|\n)[^\s:]{1,24}: /).filter(Boolean);
  return fields.length < 2 ? text : fields.sort((a, b) => b.length - a.length).join(' · ');
}
