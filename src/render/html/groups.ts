import { className } from '../../commands/report/phrases.ts';
import type { Report } from '../../commands/report/types.ts';
import { listQuestions, spanOf } from '../phrases.ts';
import type { NamedCases } from './case-data.ts';
import { phrase, translationOf } from './phrase.tsx';

/** How a button, and the page's address, name a group of cases. */
export const GROUP_KEYS = {
  reason: (position: number): string => `reason-${position + 1}`,
  bucket: (question: string, from: number): string => `bucket-${from}-${question}`,
  fall: (question: string, label: string): string => `fall-${JSON.stringify([question, label])}`,
};

export function groupsOf(report: Report): NamedCases[] {
  const reasons = report.reasons.map((reason, position) => {
    const { question, cases } = reason;
    return { key: GROUP_KEYS.reason(position), title: translationOf(reason), question, cases };
  });
  const others = listQuestions(report).flatMap(({ id: question, badBuckets = [], classTrends = [] }) => [
    ...badBuckets.map(({ from, cases }) => {
      const title = translationOf(phrase('html.bucketCases', { question, span: spanOf({ from }) }));
      return { key: GROUP_KEYS.bucket(question, from), title, question, cases };
    }),
    ...classTrends.flatMap(({ label, since }) => {
      if (!since) return [];
      const title = phrase('html.lostSince', { name: className(report, question, label), release: since.best });
      return [{ key: GROUP_KEYS.fall(question, label), title: translationOf(title), question, cases: since.cases }];
    }),
  ]);
  return [...reasons, ...others];
}
