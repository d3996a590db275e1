import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser, seriousFindings } from './browser.ts';
import { jevregJson, ROOT } from './cli.ts';
import { folder, read, write } from './folder.ts';

export const LAPTOP = { width: 1280, height: 640 };
export const PHONE = { width: 390, height: 660 };
export const CHINESE = { locale: 'zh-CN' };

let browser: Awaited<ReturnType<typeof launchBrowser>>;

/** Checks the suite and opens its page with the network off. An error or a request fails the test. */
export async function open(dir, args = [], { env, ...options } = {}) {
  const report = await jevregJson(dir, ['check', '--html', 'report.html', ...args], { env });
  const context = await browser.newContext({ offline: true, viewport: LAPTOP, locale: 'en-GB', ...options });
  const page = await context.newPage();
  const url = pathToFileURL(join(dir, 'report.html')).href;
  const faults = [];
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().split('#')[0] === url || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return { page, report };
}

/** Starts one browser for the tests of a `describe`. */
export function useBrowser() {
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
}

export function editedExample() {
  const dir = folder();
  cpSync(join(ROOT, 'example'), dir, { recursive: true, filter: (file) => !file.endsWith('.jevreg') });
  const questions = JSON.parse(read(dir, 'questions.json'));
  questions.route.criteria.sales += ' Also invoices, fees and refunds.';
  write(dir, { 'questions.json': questions });
  return dir;
}

export const speak = (page, language) => page.getByRole('radio', { name: language }).check();
export const languageOf = (page) => page.locator('html').getAttribute('lang');

/** The ids on every page of a list. */
export async function idsIn(list) {
  const ids = await list.locator('.case-id').allTextContents();
  const next = list.getByRole('button', { name: 'Next', exact: true, disabled: false }).first();
  if ((await next.count()) === 0) return ids;
  await next.click();
  return [...ids, ...(await idsIn(list))];
}

/** Clicks every cell of a view, and gives what each shows and lists, by its headings. */
export async function cellsOf(page, view, within = page) {
  await within.getByRole('radio', { name: view }).check();
  const cells = {};
  for (const cell of await within.locator('.matrix button:visible').all()) {
    const name = await cell.evaluate(({ parentElement: td }) => {
      const before = [...td.parentElement.cells].slice(0, td.cellIndex);
      const column = before.reduce((sum, { colSpan }) => sum + colSpan, 0);
      return `${before[0].textContent} > ${td.closest('table').rows[0].cells[column].title}`;
    });
    await cell.click();
    cells[name] = [
      (await cell.textContent()).replaceAll('\u00a0', ' '),
      ...(await idsIn(page.getByRole('dialog'))).sort(),
    ].join(' ');
    await page.keyboard.press('Escape');
  }
  return cells;
}

export const unfold = (page) =>
  page.$$eval('details', (all) => all.map((details) => details.toggleAttribute('open', true)));
export const overflowOf = (page) => page.evaluate('document.documentElement.scrollWidth - innerWidth');

export async function expectSound(page) {
  await unfold(page);
  const ids = await page.$$eval('[id]', (all) => all.map(({ id }) => id));
  expect(ids).toEqual([...new Set(ids)]);
  for (const [language, colorScheme, viewport, view] of [
    ['中文', 'light', PHONE, 'before'],
    ['English', 'light', LAPTOP, 'after'],
    ['English', 'dark', PHONE, 'change'],
  ]) {
    await speak(page, language);
    await page.emulateMedia({ colorScheme });
    for (const radio of await page.locator(`input[value=${view}]`).all()) await radio.check();
    await page.setViewportSize(viewport);
    expect(await page.locator('main').innerHTML()).not.toMatch(/\bNaN\b|undefined|Infinity|\[object/);
    expect(await overflowOf(page)).toBe(0);
    expect(await seriousFindings(page)).toEqual([]);
  }
}
