import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { jevreg } from './support/cli.ts';
import { describeFirefox, launchFirefox } from './support/firefox.ts';
import { ANSWERS, released, reworded, routed } from './support/routed.ts';

describeFirefox('the HTML report in Firefox', () => {
  test('lists by mouse and keyboard, searches, and keeps its place over a reload and Back', async () => {
    const suite = (decision) =>
      routed(
        ['billing', 'sales'],
        [
          ['a', 'billing', decision],
          ['b', 'sales', 'sales', { state: 'I can’t buy' }],
        ],
      );
    const dir = await released(suite('billing'), reworded(suite('sales'), 'Who?'));
    await jevreg(dir, ['check', '--html', 'report.html', ...ANSWERS]);
    const page = await (await launchFirefox()).newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 700 });
    await page.goto(pathToFileURL(join(dir, 'report.html')).href);
    const idsIn = (place) => page.$$eval(`${place} .case-id`, (all) => all.map(({ textContent }) => textContent));
    const expectShown = (cases, list) =>
      expect
        .poll(async () => [await idsIn('#cases'), await idsIn('dialog[open]')], { timeout: 20_000 })
        .toEqual([cases, list]);

    await page.click('.reasons button', { count: 2 });
    await expectShown(['a', 'b'], ['a']);
    await page.keyboard.press('Escape');
    await expectShown(['a', 'b'], []);
    await page.type('[type=search]', "can't");
    await page.focus('.matrix button');
    await page.keyboard.press('Enter');
    await expectShown(['b'], ['a']);
    await page.reload();
    await expectShown(['b'], ['a']);
    await page.evaluate('history.back()');
    await expectShown(['b'], []);
    await page.evaluate('history.back()');
    await expectShown(['a', 'b'], []);
    expect(await page.$eval('[type=search]', ({ value }) => value)).toBe('');
    expect(errors).toEqual([]);
  }, 240_000);
});
