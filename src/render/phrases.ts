import type { CaseReport, Decision, QuestionReport, Report } from '../commands/report/types.ts';
import { labelName } from '../model/question.ts';
import type { Reason } from '../model/reason.ts';
import { own } from '../text/json-text.ts';
import { fixed, signed, thousands } from '../text/numbers.ts';
import { count } from '../text/words.ts';

// Short pieces of wording that the terminal, Markdown, JUnit and HTML share. None is escaped yet.

/** A decision as the gate judged it: `billing 0.93`. */
export function decisionPhrase({ type }: QuestionReport, shown: Decision | null): string {
  if (shown === null) return 'no answer';
  const { decision, probability } = shown.settled ?? shown;
  return `${labelName(type, decision)} ${fixed(probability, 2)}${shown.escalated ? ' (escalated)' : ''}`;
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
export function levelMeaning(
  { questions }: Report,
  { question, label }: Pick<Reason, 'question' | 'label'>,
): string | undefined {
  const about = question === null ? undefined : own(questions, question);
  const description =
    about?.type === 'score' ? about.options.find((option) => option.label === label)?.description : undefined;
  if (!description) return undefined;
  const word = levelWord(about!.instructions ?? '', description);
  return `level ${label}${word ? ` is ${word}` : ''}: ${description}`;
}

export interface Exhibit {
  item: CaseReport;
  question: string;
}

// A report can have a reason for each of hundreds of classes, so its cases are not searched for each.
const casesById = new WeakMap<CaseReport[], Map<string, CaseReport>>();

/** The cases behind a reason, each with the question that it went wrong on. */
export function exhibitsOf(report: Report, { kind, question, cases }: Reason): Exhibit[] {
  if (kind === 'missing' || kind === 'cover') return [];
  if (!casesById.has(report.cases)) casesById.set(report.cases, new Map(report.cases.map((item) => [item.id, item])));
  const byId = casesById.get(report.cases)!;
  const items = [...new Set(cases)].flatMap((id) => byId.get(id) ?? []).sort((a, b) => a.line - b.line);
  return items.flatMap((item) => {
    const ids =
      question === null
        ? report.questionIds.filter((id) =>
            ['broken', 'moved', 'escalated', 'automated'].includes(own(item.questions, id)?.change ?? ''),
          )
        : [question];
    return ids.map((id) => ({ item, question: id }));
  });
}

export function costPhrase({ costChange, costChangeBySource }: Report): string {
  const bySource = costChangeBySource.map(
    ({ source, costChange: change }) => `${source ?? 'no source'} ${signed(change)}`,
  );
  const hasSources = costChangeBySource.some(({ source }) => source !== null);
  return `Net cost ${signed(costChange ?? 0)}${hasSources ? ` (${bySource.join(', ')}; only shadow cases stand for production)` : ''}`;
}

export function usagePhrase({
  requests,
  inputTokens,
  dollars,
}: Pick<Report, 'requests' | 'inputTokens' | 'dollars'>): string {
  const spent =
    inputTokens > 0 || dollars > 0
      ? `, ${thousands(inputTokens)} tokens, $${dollars.toFixed(dollars < 1 ? 4 : 2)}`
      : '';
  return `${count(requests, 'request')}${spent}`;
}

/** A case's text for one short line: the longest of its fields first, and without their names. */
export function excerpt(text: string): string {
  const fields = text.split(/(?:^|\n)[^\s:]{1,24}: /).filter(Boolean);
  return fields.length < 2 ? text : fields.sort((a, b) => b.length - a.length).join(' · ');
}
