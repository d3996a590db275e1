import { expect, test } from 'vitest';
import { describeBrowser, seriousFindings } from './support/browser.ts';
import { jevreg } from './support/cli.ts';
import { folder, read, readLines } from './support/folder.ts';
import { labelsIn, QUESTIONS, useLabelPages, waiting } from './support/label.ts';

const { route, intent } = QUESTIONS;

const application = (inbox, cases = []) => ({
  'jevreg.yaml':
    'run: app.mjs#decide\noutputs:\n  action: { values: [page, queue, null] }\n  article: {}\n  topics: { set: true }\n',
  'app.mjs': 'export const decide = () => ({});',
  'inbox.jsonl': inbox,
  'cases.jsonl': cases,
});
const given = (id, more = {}) => ({ id, input: { subject: `Subject ${id}` }, labels: {}, ...more });
const OLD = given('old', { labels: { action: 'page', article: 'KB-12', topics: ['vip'], is_urgent: 1 } });

describeBrowser('labels that are not one option', () => {
  const { open } = useLabelPages();

  test('several right answers and `not`, from the keyboard', async () => {
    const logged = { answers: { route: { choice: 'billing' } } };
    const inbox = waiting('a', 'b', 'c').map((item) => ({ ...item, logged }));
    const { dir, page, press, text } = await open({ 'questions.json': { route, intent }, 'inbox.jsonl': inbox });
    await press('+', 'Enter', '2', '3', '1', '3');
    expect(await seriousFindings(page)).toEqual([]);
    await press('Enter', '+', ...'stolen', 'Enter', ...'fees', 'Enter', 'Enter');
    expect(await text('.recap')).toMatch(/technical or billing\s+Jev agrees/);
    await press('-', '1', 'Enter', '-', ...'topup', 'Enter', 'Enter');
    expect(await text('.recap')).toMatch(/Not billing\s+Jev: billing/);
    expect(labelsIn(dir, 'cases.jsonl')).toEqual({
      a: { route: ['technical', 'billing'], intent: ['card_lost', 'transfer_fee_charged'] },
      b: { route: { not: 'billing' }, intent: { not: 'top_up_failed' } },
    });
    await press('+', '1', '2', '3', '4', 'Enter');
    expect(await text('[role=alert]')).toContain('tests nothing');
    await press('Escape', '+', '1', 'Escape', '2');
    expect(labelsIn(dir, 'inbox.jsonl')).toEqual({ c: { route: 'technical' } });
  });

  test('several right answers and `not`, with the mouse, and a label that is widened later', async () => {
    const { dir, page, click, press, idle } = await open({
      'questions.json': { route },
      'inbox.jsonl': waiting('a', 'b', 'c'),
    });
    for (const name of ['Several are right', 'sales', 'billing', 'Save']) await click(name);
    for (const name of ['Anything but', 'sales', 'other', 'Save']) await click(name);
    await click('technical');
    await page.evaluate(() => location.assign('#case=c'));
    await page.getByText('Current label').waitFor();
    await idle();
    await click('other', { modifiers: ['Shift'] });
    await press('Enter');
    expect(labelsIn(dir, 'cases.jsonl')).toEqual({
      a: { route: ['sales', 'billing'] },
      b: { route: { not: ['sales', 'other'] } },
      c: { route: ['technical', 'other'] },
    });
  });

  test('an application’s outputs, from the keyboard: fixed values, any value, null and sets', async () => {
    const logged = { outputs: { action: 'queue', article: 'SECRET-9', topics: ['refund'] } };
    const { dir, page, press, text, errors } = await open(
      application([given('a', { logged }), given('b'), given('c')], [OLD]),
    );
    expect(await text('#state')).toContain('Subject a');
    await press('1');
    expect(await text('main')).toContain('The application: queue');
    expect(await text('body')).not.toContain('SECRET');
    await press(...'-1.5', 'Enter', ...'refund', 'Enter', 'ArrowDown', 'Enter');
    expect(await seriousFindings(page)).toEqual([]);
    await press('Enter');
    expect(await text('.recap')).toMatch(/SECRET-9.*refund, vip\s+The application: refund/s);
    await press('3', ...'null', 'Enter', 'Enter');
    expect(labelsIn(dir, 'inbox.jsonl').b).toEqual({ action: null, article: null });
    await press('Alt+.', 'b', ...'KB-1', 'Enter', 'Alt+-', ...'spam', 'Enter', 'Enter');
    expect(readLines(dir, 'cases.jsonl').slice(1)).toEqual([
      given('a', { labels: { action: 'page', article: -1.5, topics: ['refund', 'vip'] } }),
      given('b', { labels: { action: null, article: null, topics: [] } }),
      given('c', { labels: { article: 'KB-1', topics: { not: 'spam' } }, unlabelled: ['action'] }),
    ]);
    expect(errors).toEqual([]);
  });

  test('an application’s outputs, with the mouse, in Write and in All cases', async () => {
    const { dir, page, click, text, idle } = await open(application([], [OLD]));
    await click('Write');
    await page.getByLabel('subject').fill('Written');
    for (const name of ['Save and label', 'queue', 'KB-12', 'vip', 'Save: vip']) await click(name);
    expect(readLines(dir, 'cases.jsonl')[1]).toMatchObject({
      input: { subject: 'Written' },
      labels: { action: 'queue', article: 'KB-12', topics: ['vip'] },
    });
    expect(await text('main')).toContain('Write a case');
    await click('All cases');
    await page.getByLabel('Label', { exact: true }).selectOption('page');
    await page.getByText('1 of 2 cases').waitFor();
    await page.getByRole('link', { name: 'Subject old' }).click();
    await page.locator('#active').waitFor();
    await Promise.all([idle(), page.waitForTimeout(400)]);
    for (const name of ['topics', 'Empty list', 'is_urgent']) await click(name);
    await page.keyboard.type('0');
    await click(/^0$/);
    expect(labelsIn(dir, 'cases.jsonl').old).toEqual({ ...OLD.labels, topics: [], is_urgent: 0 });
  });

  test('an application’s outputs in Review, and as wrong in the last check', async () => {
    const files = application([], [given('old', { labels: { action: 'page', article: 'KB-12', topics: ['vip'] } })]);
    const dir = folder({
      ...files,
      'jevreg.yaml': `${files['jevreg.yaml']}model: offline\n`,
      'app.mjs': `export async function decide(state) {
        const { TYPESAFE_BASE_URL, TYPESAFE_API_KEY } = process.env;
        await fetch(TYPESAFE_BASE_URL + '/v1/systemone', {
          method: 'POST',
          headers: { authorization: 'Bearer ' + TYPESAFE_API_KEY, 'content-type': 'application/json' },
          body: JSON.stringify({ model: 'offline', state, questions: { urgent: { type: 'noul', instructions: 'Urgent?' } } }),
        });
        return { action: 'page', article: 'KB-7', topics: ['refund', 'vip'] };
      }`,
    });
    expect(await jevreg(dir, ['accept'])).toMatchObject({ code: 0 });
    await jevreg(dir, ['check']);
    const { page, press, text } = await open(dir);
    await press('Alt+a');
    expect(await text('.found')).toMatch(/action: page\s+article: KB-12 · wrong\s+topics: vip · wrong/);
    await press('Escape', 'r');
    expect(await text('body')).not.toContain('KB-7');
    await press('Enter');
    expect(await text('.recap')).toMatch(/KB-12\s+The application: KB-7$/);
    await page.keyboard.type('refund');
    await press('Enter', 'Enter');
    expect(await text('main')).toContain('No suspect labels');
    expect(labelsIn(dir, 'cases.jsonl').old).toEqual({ action: 'page', article: 'KB-12', topics: ['refund', 'vip'] });
  });

  test('a replayed case shows neither side, before or after choosing', async () => {
    const logged = {
      answers: { route: { choice: 'sales', probabilities: { sales: 0.81, other: 0.19 } } },
      actual: { route: 'other' },
    };
    const inbox = [{ ...waiting('a')[0], source: 'disagreement', tags: ['replay'], logged }];
    const { dir, press, text } = await open({ 'questions.json': { route }, 'inbox.jsonl': inbox });
    expect(await text('body')).not.toMatch(/Jev|81%|production/);
    await press('1');
    expect(await text('.recap')).toMatch(/^Saved a\s+route\s+billing$/);
    expect(read(dir, 'cases.jsonl')).toContain('"tags":["replay"]');
  });
});
