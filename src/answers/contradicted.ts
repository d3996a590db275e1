import type { Question } from '../model/question.ts';
import type { Release } from '../model/release.ts';
import { keepResult, keptResult } from '../suite/start-up-cache.ts';
import { digestOf } from '../text/digest.ts';

// When `--fresh` shows that an unchanged question no longer gets its archived answers, later checks must use the new
// ones from the cache, or they would be green again. This holds until the next release or the next `--fresh`.

export type QuestionTest = (question: Question) => boolean;

const NAME = 'contradicted';

const keyOf = (latest: readonly Release[]): string => latest.map(({ release }) => release).join();

/** Gives a test for the questions whose archived answers no longer hold. */
export function readContradicted(suiteDir: string, latest: readonly Release[]): QuestionTest {
  const digests = keptResult(suiteDir, NAME, keyOf(latest)) ?? '';
  return ({ text }) => digests !== '' && digests.includes(digestOf(text));
}

export function saveContradicted(suiteDir: string, latest: readonly Release[], questions: readonly Question[]): void {
  keepResult(suiteDir, NAME, questions.map(({ text }) => digestOf(text)).join(), keyOf(latest));
}
