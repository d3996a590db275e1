import { expect, test } from 'vitest';
import { application, type Project, PYTHON_CLIENT, SDK_CLIENT } from './support/applications.ts';

interface Shape extends Project {
  /** The file that the faults are planted in. */
  file: string;
  code: [from: string, to: string];
  wording: [from: string, to: string];
  /** The edit that `why` is to blame for the fault in the wording. */
  blamed: string;
}

const python = (source: string) => ({ file: 'app.py', files: { 'app.py': PYTHON_CLIENT + source } });
const withSdk = (source: string) => ({ file: 'app.ts', files: { 'app.ts': SDK_CLIENT + source } });
const actions = (run: string, ...values: unknown[]) => ({ run: `../${run}#decide`, outputs: { action: { values } } });

const SHAPES: Record<string, Shape> = {
  'a rule over answers': {
    ...withSdk(`
export async function decide({ text }: { text: string }) {
  const { edit, safe } = await ask(text, {
    edit: choice('What is asked for?', { keep: 'To keep', insert: 'To add' }),
    safe: noul('Is it harmless?'),
  });
  return { action: edit.choice === 'insert' && edit.confidence >= 0.7 && safe.noul > 0.5 ? 'apply' : 'skip' };
}`),
    settings: actions('app.ts', 'apply', 'skip'),
    cases: [
      [{ text: 'add a harmless line' }, { action: 'apply' }],
      [{ text: 'add a virus' }, { action: 'skip' }],
      [{ text: 'add=0.6 or keep=0.4, harmless' }, { action: 'skip' }],
    ],
    code: ['>= 0.7', '>= 0.1'],
    wording: ['Is it harmless?', 'Is it benign?'],
    blamed: 'safe.instructions',
  },
  'a first-match table': {
    ...python(`
TABLE = [("spam", 0.85, "drop"), ("angry", 0.8, "page"), ("outage", 0.7, "page"),
         ("spam", 0.5, "review"), ("angry", 0.5, "review"), ("outage", 0.3, "review")]
WORDING = {"spam": "Is it an advert?", "angry": "Is the writer furious?", "outage": "Is something down?"}

def decide(text):
    if "unsubscribe" in text:
        return {"action": "drop"}
    answers = ask(text, {name: {"type": "noul", "instructions": words} for name, words in WORDING.items()})
    return {"action": next((action for name, least, action in TABLE if answers[name]["noul"] >= least), "queue")}
`),
    settings: actions('app.py', 'drop', 'page', 'review', 'queue'),
    cases: [
      ['unsubscribe me', { action: 'drop' }],
      ['an advert', { action: 'drop' }],
      ['the site is down', { action: 'page' }],
      ['furious=0.6', { action: 'review' }],
      ['hello', { action: 'queue' }],
    ],
    code: ['("angry", 0.5,', '("angry", 0.65,'],
    wording: ['something down?', 'something broken?'],
    blamed: 'outage.instructions',
  },
  'a cut-off on a Score': {
    ...withSdk(`
export async function decide(text: string) {
  const { risk } = await ask(text, { risk: score('How risky?', ['It is fine', 'It is odd', 'It is bad', 'It is awful']) });
  return { action: risk.score >= 1.5 && risk.legend['3'] === 'It is awful' ? 'block' : 'allow' };
}`),
    settings: actions('app.ts', 'block', 'allow'),
    cases: [
      ['odd=0.6 awful=0.4', { action: 'block' }],
      ['bad', { action: 'block' }],
      ['fine', { action: 'allow' }],
    ],
    code: ['>= 1.5', '>= 1.9'],
    wording: ['It is bad', 'It is poor'],
    blamed: 'risk.criteria.2',
  },
  'options from data': {
    ...python(`
ARTICLES = {"billing": ["invoice", "tax", "refund"], "account": ["email", "password", "avatar"]}

def decide(ticket):
    found = ARTICLES[ticket["area"]][:3]
    options = {name: "An article about " + name for name in found}
    answers = ask(ticket["text"], {"pick": {"type": "choice", "instructions": "Which helps?", "criteria": options}})
    return {"article": answers["pick"]["choice"]}
`),
    settings: { run: '../app.py#decide', outputs: { article: {} } },
    cases: [
      [
        { area: 'billing', text: 'a refund please' },
        { article: 'refund', pick: 'refund' },
      ],
      [{ area: 'billing', text: 'which tax' }, { article: ['tax', 'invoice'] }],
      [
        { area: 'account', text: 'lost password' },
        { article: { not: 'email' }, pick: 'password' },
      ],
    ],
    code: ['[:3]', '[:2]'],
    wording: ['"An article about " + name', 'name + " explained"'],
    blamed: 'pick.criteria',
  },
  'one question per item': {
    ...withSdk(`
export async function decide({ text, tags }: { text: string; tags: string[] }) {
  const answers = await ask(text, Object.fromEntries(tags.map((tag) => [tag, noul(tag === 'travel' ? 'Is it a trip?' : 'Is it about ' + tag)])));
  return { tags: tags.filter((tag) => answers[tag].noul > 0.5).sort((a, b) => answers[b].noul - answers[a].noul).slice(0, 5) };
}`),
    settings: { run: '../app.ts#decide', outputs: { tags: { set: true } } },
    cases: [
      [
        { text: 't1 t2 t3 t4 t5=0.8 t6=0.6', tags: Array.from({ length: 60 }, (_, n) => `t${n}`) },
        { tags: ['t5', 't4', 't3', 't2', 't1'] },
      ],
      [{ text: 'a trip', tags: ['travel', 'food'] }, { tags: ['travel'] }],
      [{ text: 'nothing', tags: ['travel', 'work'] }, { tags: [] }],
    ],
    code: ['slice(0, 5)', 'slice(0, 6)'],
    wording: ['a trip?', 'a journey?'],
    blamed: 'travel.instructions',
  },
  'a template': {
    ...python(`
def decide(message):
    language = message["language"]
    question = {"type": "choice", "instructions": f"Is it written in {language}?",
                "criteria": {"foreign": "Not so", language: f"It is {language}"}}
    picked = ask(message["text"], {"language": question})["language"]["choice"]
    return {"action": None if picked == language else "translate"}
`),
    settings: actions('app.py', 'translate', null),
    cases: [
      [{ language: 'French', text: 'some French' }, { action: null }],
      [{ language: 'Welsh', text: 'some Welsh' }, { action: null }],
      [{ language: 'Thai', text: 'some French' }, { action: 'translate' }],
    ],
    code: ['picked == language', 'picked == language.lower()'],
    wording: ['It is {language}', '{language} throughout'],
    blamed: 'language.criteria',
  },
  'a tree walk': {
    ...withSdk(`
const TREE = {
  root: { animal: 'It breathes', plant: 'It grows' },
  animal: { cat: 'It purrs', dog: 'It barks' },
  plant: { fern: 'It unfurls', rose: 'It blooms' },
};
export async function decide(text: string) {
  let node = 'root';
  for (let depth = 0; depth < 2; depth++) node = (await ask(text, { next: choice('Which?', TREE[node]) })).next.choice;
  return { leaf: node };
}`),
    settings: { run: '../app.ts#decide', outputs: { leaf: {} } },
    cases: [
      ['breathes and barks', { leaf: 'dog', next: 'dog' }],
      ['grows and blooms', { leaf: 'rose' }],
      ['grows and unfurls', { leaf: 'fern' }],
    ],
    code: ['depth < 2', 'depth < 1'],
    wording: ['It blooms', 'It flowers'],
    blamed: 'next.criteria.rose',
  },
  'a fallback': {
    ...python(`
def decide(text):
    try:
        urgent = ask(text, {"urgent": {"type": "noul", "instructions": "Is there a fire?"}})["urgent"]["noul"]
    except Exception:
        return {"action": "queue"}
    return {"action": "page" if urgent > 0.5 else "queue"}
`),
    settings: actions('app.py', 'page', 'queue'),
    cases: [
      ['a fire', { action: 'page' }],
      ['calm', { action: 'queue' }],
    ],
    code: ['["urgent"]["noul"]', '["urgent"]["probability"]'],
    wording: ['a fire?', 'a blaze?'],
    blamed: 'urgent.instructions',
  },
  'a photo': {
    file: 'app.js',
    files: {
      'app.js': `
import { randomBytes } from 'node:crypto';
export async function decide({ photo }) {
  const reference = '<image:' + randomBytes(16).toString('hex') + '>';
  const questions = { damaged: { type: 'noul', instructions: 'Is there a dent?' } };
  const form = new FormData();
  form.set('request', JSON.stringify({ state: { photo: reference }, questions, assets: { [reference]: { type: 'image', part: 'asset-0' } } }));
  form.set('asset-0', new Blob([photo], { type: 'image/png' }), 'photo.png');
  const headers = { authorization: 'Bearer ' + process.env.TYPESAFE_API_KEY, 'TypeSafe-Danger-Zone-Images': 'true' };
  const reply = await fetch(process.env.TYPESAFE_BASE_URL + '/v1/systemone', { method: 'POST', headers, body: form });
  return { action: (await reply.json()).answers.damaged.noul > 0.5 ? 'refund' : 'refuse' };
}`,
    },
    settings: actions('app.js', 'refund', 'refuse'),
    cases: [
      [{ photo: 'pixels of a dent' }, { action: 'refund' }],
      [{ photo: 'pixels of a box' }, { action: 'refuse' }],
    ],
    code: ['> 0.5', '> 0.95'],
    wording: ['a dent?', 'a scratch?'],
    blamed: 'damaged.instructions',
  },
  'Next.js': {
    file: 'src/lib/rules.ts',
    files: {
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
      'src/lib/rules.ts': `export const LEAST: number = 0.5;\nexport const WORDING = 'Is it an insult?';`,
      'src/app/moderate.ts': `import 'server-only';
import { LEAST, WORDING } from '@/lib/rules';
${SDK_CLIENT}
export const decide = async (text: string) => ({ action: (await ask(text, { rude: noul(WORDING) })).rude.noul > LEAST });`,
    },
    settings: actions('src/app/moderate.ts', true, false),
    cases: [
      ['an insult', { action: true }],
      ['a greeting', { action: false }],
    ],
    code: ['0.5', '0.05'],
    wording: ['an insult?', 'a slur?'],
    blamed: 'rude.instructions',
  },
};

/** The edits that `why` holds to account, by name. */
function blamedBy({ edits, combinations }): string[] {
  const guilty = [...edits.filter(({ broken }) => broken.length > 0), ...combinations.flatMap((each) => each.edits)];
  return guilty.map(({ question, part }) => (question ? `${question}.${part}` : part));
}

test.each(Object.entries(SHAPES))('%s is green as it is, and stopped for a fault that why names', async (_, shape) => {
  const app = await application(shape);
  const accepted = await app.json('accept');
  expect(accepted).toMatchObject({ outcome: 'archived', report: { reasons: [], notices: [] } });
  for (const { accuracy } of Object.values<{ accuracy: number }>(accepted.report.questions)) expect(accuracy).toBe(1);

  app.forgetCache();
  const sent = app.server.requests.length;
  expect(await app.json('check')).toMatchObject({ code: 0, verdict: 'green', edits: [], accepted: accepted.release });
  expect(app.server.requests).toHaveLength(sent);

  const undo = app.edit(shape.file, ...shape.code);
  const ofCode = await app.json('why');
  expect(ofCode.report.verdict).toBe('red');
  expect(blamedBy(ofCode)).toEqual(['code']);
  expect(ofCode.undo).toMatchObject({ verdict: 'green', edits: [{ part: 'code' }] });
  undo();

  app.edit(shape.file, ...shape.wording);
  const ofWording = await app.json('why');
  expect(ofWording.report.verdict).toBe('red');
  expect(ofWording.report.edits.map(({ part }) => part)).not.toContain('code');
  expect(blamedBy(ofWording)).not.toHaveLength(0);
  for (const name of blamedBy(ofWording)) expect(name).toContain(shape.blamed);
});
