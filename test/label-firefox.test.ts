import { expect, test } from 'vitest';
import { describeFirefox, launchFirefox } from './support/firefox.ts';
import { folder, readLines } from './support/folder.ts';
import { labelsIn, QUESTIONS, startLabel, waiting } from './support/label.ts';

describeFirefox('the labelling page in Firefox', () => {
  test('labels by key and by mouse, searches, takes a refusal, corrects, writes and reloads', async () => {
    const dir = folder({ 'questions.json': QUESTIONS, 'inbox.jsonl': waiting('a', 'b', 'c', 'd') });
    const server = await startLabel(dir);
    const page = await (await launchFirefox()).newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    const idle = () =>
      page.waitForFunction(() => document.querySelector('nav') && document.querySelector('main[aria-busy=false]'), {
        polling: 20,
      });
    const text = (selector) => page.$eval(selector, (element) => element.textContent);
    async function press(...keys) {
      for (const key of keys) {
        const [last, ...held] = key.length > 1 ? key.split('+').reverse() : [key];
        for (const each of held) await page.keyboard.down(each);
        await page.keyboard.press(last);
        for (const each of held) await page.keyboard.up(each);
        await idle();
      }
    }
    async function click(name, count = 1) {
      await page.click(`button::-p-text(${name})`, { count });
      await Promise.all([idle(), new Promise((resolve) => setTimeout(resolve, 400))]);
    }
    await page.setViewport({ width: 1366, height: 650 });
    await page.goto(server.url);
    await idle();

    await press('y', '+', '2', '1', 'Enter', 'Alt+m', ...'why', 'Enter');
    await page.click('#state');
    await press(...'exchange rates', 'Enter');
    await click('Yes', 2);
    expect(labelsIn(dir, 'inbox.jsonl').b).toEqual({ urgent: 1 });
    for (const name of ['Anything but', 'sales', 'Save:', 'card_lost']) await click(name);
    expect(readLines(dir, 'cases.jsonl')).toMatchObject([
      { labels: { urgent: 1, route: ['technical', 'billing'], intent: 'exchange_rate' }, note: 'why' },
      { labels: { urgent: 1, route: { not: 'sales' }, intent: 'card_lost' } },
    ]);

    const { id, version } = (await server.act({ kind: 'show' })).snapshot.item;
    await server.act({ kind: 'discard', id, version });
    await press('n', 'y');
    expect(await text('main')).toMatch(/Not saved.*Ticket c/s);
    await press('Escape', 'x', 'z', 'm', ...'half');
    await page.reload();
    await idle();
    expect(await page.$eval('#note', ({ value }) => value)).toBe('half');
    expect(labelsIn(dir, 'inbox.jsonl')).toEqual({ d: {} });

    await press('Escape', 'a', ...'lost', 'Enter', 'n');
    expect(labelsIn(dir, 'cases.jsonl').b.urgent).toBe(0);
    await press('w', ...'New', 'Control+Enter', 'n', '1', ...'fees', 'Enter');
    expect(readLines(dir, 'cases.jsonl')[2]).toMatchObject({ state: { ticket: 'New' }, source: 'constructed' });
    expect(errors).toEqual([]);
  }, 240_000);
});
