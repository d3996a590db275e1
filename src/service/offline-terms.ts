import { elements, type JsonText, members } from '../text/json-text.ts';

/** What a text says, as words and pairs of neighbouring words, each with how much it counts. */
export type Terms = Map<string, number>;

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const FILLER = setOf(`
  a about after again all already also am an and any anything are as at be because been before being but by can could
  did do does for from get got had has have he her here him his how i if in into is it its just me more my of on one
  only or our out own s she should so some something still such than that the their them then there these they this
  those to too up us very was we were what when where whether which while who why will with would you your
  的 了 是 在 我 我们 你 你们 您 他 他们 她 它 这 那 这个 那个 和 与 及 或 或者 也 都 就 还 又 很 吗 呢 吧 啊 呀 着 过 把 被
  给 对 从 到 为 有 要 会 能 个 一 一个 一下 等 比如 例如 以及 但 但是 因为 所以 如果 是否 什么 怎么 已经 可以`);
const NEGATION = setOf('no not never cannot without nobody nothing 不 没 没有 未 无法 不能 不用');

const HAN = /[\u3400-\u9fff]/;
const TOKEN = /[\u3400-\u9fff]+|[^\s!-/:-@[-`{-~\u2000-\u206f\u3000-\u303f\u3400-\u9fff]+|[.,;:!?\n。、]/g;
const PAUSE = /^[.,;:!?\n。、]$/;
const ENDING = /(?<=[a-z]{3})(ations?|ments?|ings?|ed|ly|(?<!s)s)$/;
/** Intl.Segmenter's time grows with the square of its input's length. */
const HAN_RUN = /.{1,200}/g;

let segmenter: Intl.Segmenter | undefined;

function chineseWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const words: string[] = [];
  for (const [part] of run.matchAll(HAN_RUN)) for (const { segment } of segmenter.segment(part)) words.push(segment);
  return words;
}

function stem(word: string): string {
  return word
    .replace(ENDING, '')
    .replace(/(?<=[a-z]{3})(ie?|[ey])$/, '')
    .replace(/([a-z])\1$/, '$1');
}

/** The values of a state or a description. Field names are the same in every case, so they say nothing. */
export function textOf(value: JsonText | undefined): string {
  if (value === undefined) return '';
  if (value[0] === '"') return JSON.parse(value);
  if (value[0] === '[') return elements(value).map(textOf).join('\n');
  if (value[0] !== '{') return value;
  return members(value)
    .map(([, inner]) => textOf(inner))
    .join('\n');
}

export function termsOf(text: string): Terms {
  const tokens = text
    .normalize('NFKC')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\b(ca|wo|do|does|did|is|are|was|were|has|have|could|would)n['’]?t\b/g, 'not')
    .match(TOKEN);
  const terms: Terms = new Map();
  const add = (term: string, weight: number): unknown => terms.set(term, Math.max(weight, terms.get(term) ?? 0));
  let previous: string | undefined;
  for (const token of tokens ?? []) {
    for (const word of HAN.test(token) ? chineseWords(token) : [token]) {
      if (PAUSE.test(word)) previous = undefined;
      else if (NEGATION.has(word)) previous = 'not';
      else if (!FILLER.has(word)) {
        const term = stem(word);
        // A lone character is often part of some other word, and "not urgent" says little for "urgent".
        add(term, term.length === 1 || previous === 'not' ? 0.4 : 1);
        if (previous !== undefined) add(`${previous} ${term}`, 1);
        previous = term;
      }
    }
  }
  return terms;
}
