import * as z from 'zod/mini';
import { didYouMean } from '../model/message.ts';
import { isObject, members } from '../text/json-text.ts';
import { clip, quote } from '../text/strings.ts';
import type { Document, Path } from './document.ts';
import { InputError } from './problems.ts';
import { type Complaint, located } from './questions.ts';
import type { Settings } from './settings.ts';

// Each schema's error text says what belongs there; `complaintsOf` builds the sentence around it.
const number = (wanted: string, min: number, max = Number.MAX_SAFE_INTEGER): z.ZodMiniNumber =>
  z.number(wanted).check(z.gte(min, wanted), z.lte(max, wanted));
const whole = (min: number, max: number): z.ZodMiniNumber => {
  const wanted = `a whole number from ${min} to ${max}`;
  return number(wanted, min, max).check(z.multipleOf(1, wanted));
};
const text = (wanted: string): z.ZodMiniString => z.string(wanted).check(z.regex(/\S/, wanted));
const setting = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> =>
  z.optional(schema).check(z.describe(description));

const share = number('a number from 0 to 1', 0, 1);
const cost = number('a number, 0 or more', 0);

const limitsSchema = z.strictObject(
  {
    minAccuracy: setting(share, 'The lowest accuracy that may ship.'),
    maxOtherRate: setting(share, 'The highest share of decisions that may go to the `other` options.'),
    maxEce: setting(share, 'The highest expected calibration error that may ship.'),
  },
  'a set of limits',
);

const questionSchema = z.strictObject(
  {
    threshold: setting(share, 'Noul: the decision is yes from this probability up. Default 0.5.'),
    other: setting(
      z.array(z.union([z.string(), z.number()], 'an option'), 'a list of options, such as [other, unknown]'),
      'Choice: the catch-all options. Default: those named other, unknown, none, 其他 and the like.',
    ),
    costs: setting(
      z.record(
        z.string(),
        z.union([cost, z.record(z.string(), cost)], 'a cost of 0 or more, or costs by predicted label'),
        'costs by true label, such as {billing: 5}',
      ),
      'What a mistake costs, by true label, or by true label and then predicted label.',
    ),
    minConfidence: setting(share, 'Choice or Score: below this confidence, a person takes the case.'),
    escalationCost: setting(cost, 'What it costs when a person takes a case. Required with minConfidence.'),
    limits: setting(limitsSchema, 'Figures that the question must keep to, whatever the baseline says.'),
  },
  "a question's settings, such as {threshold: 0.4}",
);

export const settingsSchema = z.strictObject(
  {
    $schema: z.optional(z.string()),
    model: setting(text('a model name'), 'Default: TYPESAFE_DEFAULT_MODEL, then jev-latest. `offline` needs no key.'),
    baseUrl: setting(text('a URL'), "Default: TYPESAFE_BASE_URL, then the vendor's."),
    questionsFile: setting(text('a path'), "A path from the suite folder, with #name for a module's named export."),
    concurrency: setting(whole(1, 1024), 'Requests at once. Default 16.'),
    rate: setting(number('a number above 0', 0.01), 'Requests a second. Default 40, with no cap for loopback.'),
    timeout: setting(
      number('a number of seconds up to 3600', 0.01, 3600),
      'Seconds to wait for one reply. Default 20.',
    ),
    retries: setting(whole(0, 100), 'How often a request is tried again after a passing fault. Default 6.'),
    price: setting(cost, 'Dollars per million input tokens. Default 0.042.'),
    reuse: setting(
      z.enum(['auto', 'questions', 'requests', 'never'], 'one of auto, questions, requests and never'),
      'When a stored answer is used again. Default auto: per question, if the service names its version.',
    ),
    tolerance: setting(cost, 'Net cases per class, and cost, that the gate forgives. Default 0.'),
    questions: setting(z.record(z.string(), questionSchema, 'settings by question id'), 'Settings by question id.'),
  },
  'a set of settings, such as {model: jev-1.14.0}',
);

function unknownSetting(path: Path, key: string): Complaint {
  const { shape } = path.length === 0 ? settingsSchema : path.length === 2 ? questionSchema : limitsSchema;
  let fix = didYouMean(
    key,
    Object.keys(shape).filter((name) => name !== '$schema'),
  );
  if (/key|token|secret/i.test(key))
    fix = 'The key is never a setting: put TYPESAFE_API_KEY in the environment or .env.';
  else if (path.length === 0 && key in questionSchema.shape) fix = 'It belongs under questions, then the question id.';
  else if (path.length === 2 && key in limitsSchema.shape) fix = 'It belongs under limits.';
  else if (path.length === 2 && ['type', 'instructions', 'criteria'].includes(key)) {
    fix = 'The questions themselves go in a questions file, or in `export { questions }` of jevreg.ts.';
  }
  return { path: [...path, key], cause: `${quote(key)} is not a setting.`, fix };
}

function complaintsOf(issue: z.core.$ZodIssue): Complaint[] {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownSetting(path, key));
  const found = clip(JSON.stringify(issue.input) ?? 'nothing', 40);
  return [{ path, cause: `${path.join('.') || 'The file'} is ${found}.`, fix: `It must be ${issue.message}.` }];
}

function* repeatedKeys(object: string, path: Path): Generator<Complaint> {
  const seen = new Set<string>();
  for (const [key, value] of object[0] === '{' ? members(object) : []) {
    if (seen.has(key)) yield { path: [...path, key], cause: `The key ${quote(key)} appears twice.`, fix: 'Keep one.' };
    if (key === '__proto__') yield { path: [...path, key], cause: '"__proto__" cannot be used as a name.' };
    seen.add(key);
    yield* repeatedKeys(value, [...path, key]);
  }
}

/** A key with nothing after it, as when the lines under it are commented out, is no setting. */
function withoutBlanks(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, inner]) => inner !== null)) : value;
}

export async function readSettings(document: Document): Promise<Settings> {
  const result = settingsSchema.safeParse(JSON.parse(document.text, withoutBlanks) ?? {}, { reportInput: true });
  const complaints = [...repeatedKeys(document.text, []), ...(result.error?.issues.flatMap(complaintsOf) ?? [])];
  if (complaints.length > 0) throw new InputError(await located(document, complaints));
  return result.data as Settings;
}
