import { expect, test } from 'vitest';
import { describeBrowser } from './support/browser.ts';
import { folder, write } from './support/folder.ts';
import {
  cellsOf,
  editedExample,
  expectSound,
  idsIn,
  LAPTOP,
  open,
  overflowOf,
  PHONE,
  useBrowser,
} from './support/report-page.ts';
import { ANSWERS, release, released, reworded, routed } from './support/routed.ts';
import { KEY, triage, triageRelease } from './support/triage.ts';

const TEAMS = ['billing', 'card_arrival', 'sales'];

/** The two ways to work a control. */
const HANDS = [
  ['mouse', { use: (control) => control.click(), choose: (select, label) => select.selectOption({ label }) }],
  [
    'keyboard',
    { use: (control) => control.press('Enter'), choose: (select, label) => select.pressSequentially(label[0]) },
  ],
];

const numbered = (n, row) => Array.from({ length: n }, (_, at) => row(at));
const shownIds = (list) => list.locator('.case-id').allTextContents();
const drawerOf = (page) => page.getByRole('dialog');

/** Thirty billing cases and thirty of sales; the first `lost` of billing go to sales. */
const losing = (lost, wording = 'Which team?') =>
  reworded(
    routed(TEAMS, [
      ...numbered(30, (n) => [`b${n}`, 'billing', n < lost ? 'sales' : 'billing']),
      ...numbered(30, (n) => [`s${n}`, 'sales', 'sales']),
    ]),
    wording,
  );

describeBrowser('reading the HTML report', () => {
  useBrowser();

  test.each(HANDS)('by %s: a link, a reload and Back show the same cases', async (_, { use, choose }) => {
    const { page } = await open(await released(losing(0), losing(3, 'Who?')), ANSWERS);
    const cases = page.locator('#cases');
    const view = async (on = page) => ({
      controls: await on.$$eval('#cases :is(select, input)', (all) => all.map(({ value }) => value)),
      cases: await shownIds(on.locator('#cases')),
      list: await shownIds(on.locator('dialog[open]')),
      isOpen: await on.locator('#question-0').evaluate(({ open }) => open),
    });
    const steps = [
      () => cases.getByLabel('Search').pressSequentially('ticket'),
      () => choose(cases.getByLabel('Label'), 'sales'),
      () => use(cases.getByRole('button', { name: 'Next' }).first()),
      () => use(page.locator('#question-0 > summary')),
      () => use(page.getByRole('link', { name: 'Verdict' })),
      () => use(page.locator('.reasons button')),
    ];
    const seen = [await view()];
    for (const step of steps) {
      await step();
      seen.push(await view());
    }
    const last = seen.pop();
    expect(last).toMatchObject({ cases: ['s25', 's26', 's27', 's28', 's29'], list: ['b0', 'b1', 'b2'], isOpen: false });

    const other = await page.context().newPage();
    await other.goto(page.url());
    expect(await view(other)).toEqual(last);
    await page.reload();
    expect(await view()).toEqual(last);
    await page.goto('about:blank');
    for (const earlier of [last, ...seen.toReversed()]) {
      await page.goBack();
      await expect.poll(view).toEqual(earlier);
    }
  });

  test('an address from another run shows its filter, and a link scrolls to its place', async () => {
    const { page } = await open(await released(losing(0), {}), ANSWERS);
    await page.goto(`${page.url()}#at=cases&tag=gone&page=9&show=nonsense`);
    const cases = page.locator('#cases');
    await expect.poll(() => cases.getByRole('status').textContent()).toBe('No case matches.');
    expect(await cases.getByLabel('Tag').locator(':checked').textContent()).toBe('gone');
    expect((await cases.boundingBox()).y).toBeLessThan(LAPTOP.height);
  });

  test.each(HANDS)(
    'by %s: a long case is whole, and search finds ends, classes, ids and apostrophes',
    async (_, { use }) => {
      const long = `${'Nothing to see here. '.repeat(150)}Zanzibar`;
      const rows = [
        ['t-10', 'billing', 'sales', { state: 'About t-1: I can’t pay' }],
        ['t-1', 'billing', 'billing', { state: "It won't load" }],
        ['long', 'card_arrival', 'card_arrival', { state: long }],
      ];
      const { page } = await open(folder(routed(TEAMS, rows)), ANSWERS);
      const cases = page.locator('#cases');
      expect(await cases.innerText()).not.toContain('Zanzibar');
      await use(cases.locator('.long summary'));
      await cases.locator('.long details .text').dblclick();
      expect(await cases.innerText()).toContain(long);
      await page.reload();
      const found = async (text) => {
        await cases.getByLabel('Search').fill(text);
        return shownIds(cases);
      };
      expect(await found('zanzibar')).toEqual(['long']);
      expect(await cases.innerText()).toContain('Zanzibar');
      expect(await found('card arrival')).toEqual(['long']);
      expect(await found('sales')).toEqual(['t-10']);
      expect(await found('T-1')).toEqual(['t-1', 't-10']);
      expect([await found("can't"), await found('won’t')]).toEqual([['t-10'], ['t-1']]);
    },
  );

  test('a double click or a selection leaves the list open, and a click beside it closes it', async () => {
    const { page } = await open(await released(losing(0), losing(3, 'Who?')), ANSWERS);
    const drawer = drawerOf(page);
    await page.locator('.shifts button').dblclick();
    expect(await shownIds(drawer)).toEqual(['b0', 'b1', 'b2']);
    const { x, y, width } = await drawer.getByText('Ticket b0').boundingBox();
    await page.mouse.move(x + width / 2, y + 8);
    await page.mouse.down();
    await page.mouse.move(20, y + 8, { steps: 3 });
    await page.mouse.up();
    await drawer.getByText('Ticket b1').dblclick();
    expect(await drawer.count()).toBe(1);
    await page.mouse.click(20, 300);
    expect(await drawer.count()).toBe(0);
  });

  test.each(HANDS)('by %s: a class is shown across releases, with the one at which it fell', async (_, { use }) => {
    const dir = folder();
    await release(dir, losing(0));
    await release(dir, losing(4, 'Which team sells?'), '--force', '--reason', 'For the spring campaign');
    await release(dir, losing(4, 'Which team sells it?'), '--reason', 'Tidier');
    const { page } = await open(dir, ANSWERS);
    const table = page.getByRole('group', { name: 'route: classes across releases' });
    const cells = (row) => table.locator('tr').nth(row).locator('th, td').allTextContents();
    expect((await cells(0)).slice(3)).toEqual(['0001', '0002', '0003', 'today']);
    expect(await cells(1)).toEqual(['billing', '30', '', '30', '▼ 26', '26', '26']);
    const fall = page.locator('.falls');
    expect(await fall.innerText()).toMatch(/0002.*forced.*worse since 0002.*4 right answers fewer.*spring campaign/s);
    expect((await fall.locator('ins').textContent()).trim()).toBe('sells');
    await use(fall.getByRole('button', { name: '4 cases' }));
    expect(await shownIds(drawerOf(page))).toEqual(['b0', 'b1', 'b2', 'b3']);
    await page.keyboard.press('Escape');
    await expectSound(page);
  });

  test.each(HANDS)(
    'by %s: the first screen has the verdict, the likeliest edit and the next step',
    async (_, { use }) => {
      const suite = (lost, criteria, skip) => {
        const files = losing(lost);
        for (const item of files['cases.jsonl'].slice(30)) Object.assign(item, { skip });
        Object.assign(files['questions.json'].route.criteria, criteria);
        return files;
      };
      const long = 'Anything that somebody might one day wish to buy. '.repeat(40);
      const edits = { card_arrival: 'On cards in the post', sales: `${long}Invoices too.` };
      const { page } = await open(await released(suite(0), suite(5, edits, 'The label is disputed')), ANSWERS);
      expect(await page.locator('.likeliest .edit-name').textContent()).toBe('route.criteria.sales');
      for (const viewport of [PHONE, LAPTOP]) {
        await page.setViewportSize(viewport);
        for (const part of ['h1', '.likeliest', '.next']) {
          const { y, height } = await page.locator(part).boundingBox();
          expect(y + height, part).toBeLessThan(viewport.height);
        }
      }
      await use(page.locator('.notices summary'));
      expect(await page.locator('.notices').first().getByText('is disputed').locator('visible=true').count()).toBe(30);
      await use(page.getByRole('link', { name: 'all 2 edits' }));
      await use(page.locator('#changes .long summary'));
      expect(await page.locator('#changes').innerText()).toContain(`${long.slice(60)}Invoices too.`);
    },
  );

  test.each(HANDS)(
    'by %s: the trade-off has its prices, what each class lost, and who came and left',
    async (_, { use }) => {
      const unsure = { billing: 0.3, card_arrival: 0.3, sales: 0.4 };
      const suite = (a, b, c, d) =>
        routed(TEAMS, [
          ['a', 'billing', a],
          ['b', 'sales', b],
          ['c', 'card_arrival', c],
          ['d', 'card_arrival', d],
        ]);
      const settings = { questions: { route: { costs: { billing: 5 }, minConfidence: 0.5, escalationCost: 0.3 } } };
      const dir = await released(
        { ...suite('billing', 'sales', 'card_arrival', 'sales'), 'jevreg.json': settings },
        reworded(suite('sales', unsure, 'sales', 'card_arrival'), 'Who?'),
      );
      const { page } = await open(dir, ANSWERS);
      expect(await page.locator('.lost small').allTextContents()).toEqual([
        '1 broken (1 to sales)',
        '1 now escalated to a person',
      ]);
      expect(await page.locator('.cost-settings li').allTextContents()).toEqual([
        'route: missing a case of billing costs 5.',
        'route: any other mistake costs 1.',
        'route: under a confidence of 0.5, a case is escalated to a person, which costs 0.3.',
      ]);
      await use(page.locator('.lost').getByRole('button', { name: 'route: sales' }));
      expect(await shownIds(drawerOf(page))).toEqual(['b']);
      await page.keyboard.press('Escape');
      expect((await cellsOf(page, 'Difference'))['card_arrival > sales']).toBe('0 1 came, 1 left c d');
      await use(page.locator('.difference button').first());
      expect(await drawerOf(page).locator('.paging').innerText()).toMatch(/0\scame, 1\sleft/);
    },
  );

  test('long names stay distinct, and print has the whole report once, unfolded and without controls', async () => {
    const options = numbered(40, (n) => `balance_not_updated_after_${n}_days_by_cheque_or_cash_deposit`);
    const suite = (shift) =>
      routed(
        options,
        numbered(40, (n) => [
          `c${n}`,
          options[n],
          options[n < 3 ? n + shift : n],
          { state: `${'Word '.repeat(80)}end${n}.` },
        ]),
      );
    const { page } = await open(await released(suite(0), suite(30)), ANSWERS, {
      viewport: { width: 718, height: 900 },
    });
    for (const names of ['thead th', 'tbody th']) {
      const headings = page.locator(`.matrix:visible ${names}`);
      expect(new Set(await headings.allInnerTexts()).size).toBe(40);
      expect(
        await headings
          .locator('span')
          .evaluateAll((all) => all.filter((span) => span.scrollWidth > span.clientWidth + 1).length),
      ).toBe(0);
    }
    await page.locator('#cases').getByLabel('Search').fill('c7');
    await page.locator('.reasons button').first().click();
    const folds = () => page.locator('details[open]').count();
    const openBefore = await folds();

    await page.emulateMedia({ media: 'print' });
    await page.evaluate("dispatchEvent(new Event('beforeprint'))");
    expect(await page.locator(':is(input, select, nav, dialog, .button):visible').count()).toBe(0);
    const text = await page.locator('body').innerText();
    expect(text.match(/end\d+\./g).sort()).toEqual(numbered(40, (n) => `end${n}.`).sort());
    expect(text).toContain(`On ${options[39]}`);
    expect(await page.locator('[data-view=after] .cell:visible').count()).toBe(40);
    expect(await page.locator('[data-view=change] .cell:visible').count()).toBe(6);
    expect(await overflowOf(page)).toBe(0);

    await page.evaluate("dispatchEvent(new Event('afterprint'))");
    await page.emulateMedia({ media: 'screen' });
    expect([await folds(), await shownIds(page.locator('#cases'))]).toEqual([openBefore, ['c7']]);
  });

  test.each(HANDS)('by %s: a bad calibration bucket is flagged and opens its cases', async (_, { use }) => {
    const rows = [
      ...numbered(8, (n) => [`sure${n}`, n < 2 ? 'billing' : 'sales', { billing: 0.9, sales: 0.1 }]),
      ...numbered(10, (n) => [`fair${n}`, n < 7 ? 'billing' : 'sales', { billing: 0.7, sales: 0.3 }]),
    ];
    const { page } = await open(folder(routed(TEAMS, rows)), ANSWERS);
    expect(await page.locator('.bad-buckets li').allTextContents()).toEqual([
      'At 0.9–1.0 the model says 90%, but 25% are right. 8 cases',
    ]);
    await use(page.locator('.bad-buckets button'));
    expect((await idsIn(drawerOf(page))).sort()).toEqual(numbered(8, (n) => `sure${n}`));
  });

  test("a bias row gives its level's meaning", async () => {
    const { page, report } = await open(editedExample());
    expect(await page.locator('.level-meaning title').allTextContents()).toEqual(
      report.questions.anger.options.map(({ description }) => description),
    );
  });

  test('a case with several right answers is in the framed cell, on both sides', async () => {
    const suite = (label) =>
      routed(TEAMS, [
        ['widened', label, 'sales'],
        ['any', { not: 'sales' }, 'card_arrival'],
      ]);
    const { page } = await open(await released(suite('billing'), suite(['billing', 'sales'])), ANSWERS);
    expect(await cellsOf(page, 'Today')).toEqual({ 'billing > billing': '2 any widened' });
    expect(await cellsOf(page, 'Baseline')).toEqual({ 'billing > billing': '2 any widened' });
    expect(await page.locator('#cases').getByRole('img', { name: 'wrong' }).count()).toBe(0);
  });

  test("an application's outputs have their matrices, and a changed one its answers", async () => {
    const dir = await triageRelease();
    write(dir, { 'triage.mjs': triage({ cutOff: 0.9, owner: 'night shift' }) });
    const { page } = await open(dir, [], KEY);
    const cells = (position, view) => cellsOf(page, view, page.locator(`#question-${position}`));
    expect(await cells(0, 'Today')).toEqual({ 'page > queue': '2 t1 t2' });
    expect(await cells(1, 'Today')).toEqual({ '(any) > (wrong)': '2 t1 t2' });
    expect(await cells(2, 'Today')).toMatchObject({ 'urgent > (absent)': '2 t1 t2', '(absent) > slow': '2 t1 t2' });
    expect((await cells(2, 'Difference'))['urgent > urgent']).toBe('-2 0 came, 2 left t1 t2');
    expect(await page.locator('#cases .calls tbody tr').first().locator('*').allTextContents()).toEqual([
      '1 · urgent',
      '0.80',
      '0.80',
    ]);
    expect(await page.locator('#question-0').innerText()).not.toMatch(/ECE|Brier|Reliability/);
    await expectSound(page);
  });
});
