import type { Case } from '../../model/case.ts';
import type { Question } from '../../model/question.ts';
import { isVersion } from '../../model/run.ts';
import type { Path } from '../../suite/document.ts';
import { elements, type JsonText, members } from '../../text/json-text.ts';
import { quote } from '../../text/strings.ts';
import type { Flaw, Subject } from './rules.ts';

/** In bytes of UTF-8 without spaces or punctuation, so that a Chinese character counts as three letters. */
const SHORTEST = { wholeText: 18, sentence: 30 };
/** Text that more cases share is a template or a policy, not one case's own. */
const MOST_SHARERS = 3;
const OPENING = 6;

function textsIn(json: JsonText): string[] {
  if (json[0] === '"') return [JSON.parse(json)];
  if (json[0] === '{') return members(json).flatMap(([, value]) => textsIn(value));
  return json[0] === '[' ? elements(json).flatMap(textsIn) : [];
}

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

interface Wording {
  path: Path;
  name: string;
  letters: string;
}

function wordingsOf({ id, type, instructions, options, descriptions }: Question): Wording[] {
  const keys = options.map((option, at) => (type === 'choice' ? option : type === 'score' ? at : String(at === 1)));
  const parts: [Path, JsonText | undefined][] = [
    [[id, 'instructions'], instructions],
    ...keys.map((key, at): [Path, JsonText | undefined] => [[id, 'criteria', key], descriptions[at]]),
  ];
  return parts.map(([path, text = '""']) => ({ path, name: path.join('.'), letters: letters(textsIn(text).join('')) }));
}

/** A state's main text whole, then each of its longer sentences. */
function* passagesOf(state: JsonText): Generator<[text: string, shortest: number]> {
  const texts = textsIn(state);
  yield [texts.reduce((longest, text) => (text.length > longest.length ? text : longest), ''), SHORTEST.wholeText];
  for (const text of texts) {
    for (const sentence of text.split(/[.!?]\s|[\n。！？]/)) yield [sentence, SHORTEST.sentence];
  }
}

export function* pastedCases({ questions, judged }: Subject): Generator<Flaw> {
  const wordings = questions.flatMap(wordingsOf);
  const holders = new Map<string, Set<Wording>>();
  for (const wording of wordings) {
    for (let at = 0; at + OPENING <= wording.letters.length; at++) {
      const opening = wording.letters.slice(at, at + OPENING);
      holders.set(opening, (holders.get(opening) ?? new Set()).add(wording));
    }
  }
  const found = new Map<string, { text: string; wording: Wording; cases: Map<string, Case> }>();
  for (const item of judged) {
    for (const [text, shortest] of passagesOf(item.state)) {
      const candidates = holders.get(letters(text.trimStart().slice(0, 32)).slice(0, OPENING));
      const passage = candidates ? letters(text) : '';
      if (Buffer.byteLength(passage) < shortest) continue;
      const wording = [...candidates!].find((candidate) => candidate.letters.includes(passage));
      if (!wording) continue;
      if (!found.has(passage)) found.set(passage, { text, wording, cases: new Map() });
      found.get(passage)!.cases.set(item.digest, item);
    }
  }
  const reported = new Set<Case>();
  for (const { text, wording, cases } of found.values()) {
    for (const item of cases.size > MOST_SHARERS ? [] : cases.values()) {
      if (reported.has(item)) continue;
      reported.add(item);
      yield {
        rule: 'case-in-wording',
        place: { in: 'questions', path: wording.path },
        cause: `${wording.name} holds text from the case ${quote(item.id)} (line ${item.line}): ${quote(text.trim())}.`,
        fix: 'A case that the question quotes proves nothing. Describe the kind of case in other words, or replace the case.',
      };
    }
  }
}

export function* catchAlls({ questions }: Subject): Generator<Flaw> {
  for (const { id, type, rules } of questions) {
    if (type !== 'choice' || rules.other.length > 0) continue;
    yield {
      rule: 'no-other',
      place: { in: 'questions', path: [id] },
      cause: `${quote(id)} has no \`other\` option, so a case that fits nothing is forced into a real class.`,
      fix: 'Add one, or name the catch-all under questions.ID.other in the settings.',
    };
  }
}

export function* pinnedModel({ model, baselines }: Subject): Generator<Flaw> {
  if (isVersion(model)) return;
  const served = baselines.findLast((baseline) => isVersion(baseline.model))?.model;
  yield {
    rule: 'unpinned-model',
    place: { in: 'settings', path: ['model'] },
    cause: `The model ${quote(model)} is not a version, so its answers can change with no edit of yours.`,
    fix: `Set model to ${served ?? 'the version that `jevreg check` reports'}, here and in production.`,
  };
}
