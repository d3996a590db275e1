import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeBrowser, seriousFindings } from './support/browser.ts';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';
import {
  CHINESE,
  cellsOf,
  editedExample,
  expectSound,
  idsIn,
  LAPTOP,
  languageOf,
  open,
  overflowOf,
  PHONE,
  speak,
  unfold,
  useBrowser,
} from './support/report-page.ts';
import { ANSWERS, released, route, routed } from './support/routed.ts';
import { describeShared, SHARED } from './support/shared.ts';

/** A forced release and then an edit, on every type of question. None of the user's own text has a Latin letter. */
async function chineseSuite() {
  const teams = ['账单', '技术', '其他'];
  const questions = (instructions) => ({
    紧急: { type: 'noul', instructions: '是否紧急？' },
    分流: { type: 'choice', instructions, criteria: Object.fromEntries(teams.map((team) => [team, `${team}类`])) },
    情绪: { type: 'score', instructions: '有多生气？', criteria: ['平静', '不满', '愤怒'] },
  });
  const cases = Array.from({ length: 60 }, (_, n) => ({
    id: `工单${n}`,
    state: `第${n}号工单。`.repeat(n === 0 ? 80 : 1),
    labels: { 紧急: n % 2, 分流: teams[n % 3], 情绪: n % 3 },
    ...[{ source: 'shadow', note: '待复核' }, { tags: ['退款'] }][n % 2],
    ...(n === 59 && { skip: '标注有争议' }),
  }));
  const only = (options, chosen) => Object.fromEntries(options.map((option) => [option, Number(option === chosen)]));
  const answers = (wrong) =>
    cases.map(({ id }, n) => {
      const [choice, score] = n < wrong ? ['其他', 0] : [teams[n % 3], n % 3];
      const answers = {
        紧急: { type: 'noul', noul: n % 2 && n >= wrong ? 0.9 : 0.1 },
        分流: { type: 'choice', choice, probabilities: only(teams, choice), confidence: n % 7 ? 1 : 0.2 },
        情绪: { type: 'score', score, probabilities: only([0, 1, 2], score) },
      };
      return { id, model: 'jev-1.14.0', answers };
    });
  const settings = { questions: { 紧急: { costs: { 1: 5 } }, 分流: { minConfidence: 0.5, escalationCost: 0.3 } } };
  const files = (instructions, wrong) => ({
    'jevreg.json': settings,
    'questions.json': questions(instructions),
    'cases.jsonl': cases,
    'answers.jsonl': answers(wrong),
  });
  const dir = await released(files('交给谁？', 0), {});
  const first = (await jevregJson(dir, ['check', ...ANSWERS])).baseline.release;
  write(dir, { ...files('交给哪个组？', 9), 'cases.jsonl': cases.toSpliced(40, 1) });
  expect((await jevreg(dir, ['accept', ...ANSWERS, '--force', '--reason', '先上线'])).code).toBe(0);
  write(dir, files('该由哪个组处理？', 24));
  return { dir, args: [...ANSWERS, '--against', first] };
}

/** Every text and every attribute that a person can see or hear, apart from commands to type. */
const wordsOn = (page) =>
  page.$$eval(':not(script, style, noscript, .next code)', (all) =>
    all.flatMap((element) => [
      ...[...element.childNodes].filter((node) => node instanceof Text && node.data).map(({ data }) => data),
      ...['title', 'aria-label', 'placeholder'].flatMap((name) => element.getAttribute(name) ?? []),
    ]),
  );

describeBrowser('the HTML report', () => {
  useBrowser();

  const OPTIONS = ['10', 'billing', 'constructor', 'other'];
  const BEFORE = [
    ['a', 'billing', 'billing'],
    ['b', 'billing', 'billing'],
    ['c', 'billing', 'other'],
    ['d', '10', '10'],
    ['e', '10', 'constructor'],
    ['f', 'constructor', 'constructor'],
  ];
  const AFTER = [['a', 'billing', 'other'], ['b', 'billing', 'other'], ['c', 'billing', 'billing'], ...BEFORE.slice(3)];

  test("a cell lists exactly its cases: today's, the baseline's, and those that entered or left", async () => {
    const dir = await released(routed(OPTIONS, BEFORE), routed(OPTIONS, [...AFTER, ['new', 'billing', 'other']]));
    // After an edit, the baseline has no answer for the new case.
    write(dir, { 'questions.json': { route: { ...route(OPTIONS), instructions: 'Which team?' } } });
    const { page } = await open(dir, ANSWERS);
    const same = { '10 > 10': '1 d', '10 > constructor': '1 e', 'constructor > constructor': '1 f' };
    expect(await cellsOf(page, 'Today')).toEqual({
      'billing > billing': '1 c',
      'billing > other': '3 a b new',
      ...same,
    });
    expect(await cellsOf(page, 'Baseline')).toEqual({
      'billing > billing': '2 a b',
      'billing > other': '1 c',
      ...same,
    });
    expect(await cellsOf(page, 'Difference')).toEqual({
      'billing > billing': '-1 1 came, 2 left a b c',
      'billing > other': '+1 2 came, 1 left a b c',
    });
  });

  test("after two options are merged, the baseline's cells list the cases by its own labels", async () => {
    const before = [
      ['a', 'refund', 'refund'],
      ['b', 'refund', 'sales'],
      ['c', 'billing', 'billing'],
      ['d', 'sales', 'refund'],
    ];
    const after = [
      ['a', 'billing', 'billing'],
      ['b', 'billing', 'sales'],
      ['c', 'billing', 'billing'],
      ['d', 'sales', 'sales'],
    ];
    const dir = await released(routed(['billing', 'refund', 'sales'], before), routed(['billing', 'sales'], after));
    expect(await cellsOf((await open(dir, ANSWERS)).page, 'Baseline')).toEqual({
      'billing > billing': '1 c',
      'sales > refund': '1 d',
      'refund > sales': '1 b',
      'refund > refund': '1 a',
    });
  });

  test('with 77 options each count stands under its own heading, and the page keeps its width', async () => {
    const options = Array.from({ length: 77 }, (_, at) => `balance_not_updated_after_cheque_or_cash_deposit_${at}`);
    const rows = (...pairs) => pairs.map(([label, decision], at) => [`c${at}`, options[label], options[decision]]);
    const dir = await released(
      routed(options, rows([0, 76], [40, 40], [76, 3])),
      routed(options, rows([0, 76], [40, 12], [76, 3])),
    );
    const { page } = await open(dir, ANSWERS, { viewport: PHONE });
    const cell = (label, decision) => `${options[label]} > ${options[decision]}`;
    expect(await cellsOf(page, 'Today')).toEqual({
      [cell(0, 76)]: '1 c0',
      [cell(40, 12)]: '1 c1',
      [cell(76, 3)]: '1 c2',
    });
    expect(await cellsOf(page, 'Difference')).toEqual({
      [cell(40, 12)]: '+1 1 came, 0 left c1',
      [cell(40, 40)]: '-1 0 came, 1 left c1',
    });
    await expectSound(page);
  });

  test('the keyboard reaches a cell, lists its cases and comes back', async () => {
    const { page } = await open(await released(routed(OPTIONS, BEFORE), routed(OPTIONS, AFTER)), ANSWERS);
    await page.getByRole('radio', { name: 'Today' }).focus();
    for (const key of ['Tab', 'Tab', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    expect(await idsIn(page.getByRole('dialog', { name: 'route: labelled 10, decided constructor' }))).toEqual(['e']);
    for (const key of ['Escape', 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    expect(await idsIn(page.getByRole('dialog'))).toEqual(['a', 'b']);
  });

  test('the example with one edit has every reading, and its cases can be searched, filtered and paged', async () => {
    const dir = editedExample();
    const { page, report } = await open(dir);
    expect(await page.locator('#changes ins').textContent()).toContain('Also invoices, fees and refunds.');
    expect(await page.locator('.lost').textContent()).toContain('route: billing');
    const panels = (at) => page.locator(`#question-${at} h3`).allTextContents();
    const common = ['Confusion', 'Classes', 'Reliability'];
    const last = ['Across releases', 'Classes across releases', 'By source and tag'];
    expect(await panels(0)).toEqual([...common, 'Cost curve', ...last]);
    expect(await panels(1)).toEqual([...common, 'The other row and column', ...last]);
    expect(await panels(2)).toEqual([...common, 'Bias per level', ...last]);
    expect(await page.locator('#question-1 .findings li').allTextContents()).toEqual(
      report.questions.route.findings.map(({ text }) => text),
    );

    await page.locator('.reasons button').first().click();
    expect((await idsIn(page.getByRole('dialog'))).sort()).toEqual(report.reasons[0].cases.toSorted());
    expect(await seriousFindings(page)).toEqual([]);
    await page.getByRole('button', { name: 'Close' }).click();

    const lines = read(dir, 'cases.jsonl').trim().split('\n');
    const idsWith = (...parts) =>
      lines.filter((line) => parts.every((part) => line.includes(part))).map((line) => JSON.parse(line).id);
    const cases = page.locator('#cases');
    const all = await idsIn(cases);
    expect(all.toSorted()).toEqual(idsWith());
    expect(all.slice(0, report.questions.route.broken.length)).toEqual(report.questions.route.broken);
    await cases.getByLabel('Search').fill('发票');
    expect((await idsIn(cases)).sort()).toEqual(idsWith('发票'));
    await cases.getByLabel('Search').fill('');
    await cases.getByLabel('Question').selectOption('route');
    await cases.getByLabel('Label').selectOption('sales');
    await cases.getByLabel('Source').selectOption('shadow');
    expect((await idsIn(cases)).sort()).toEqual(idsWith('"route":"sales"', '"source":"shadow"'));
    await cases.getByLabel('Search').fill('no ticket says qqq');
    expect(await cases.getByRole('status').textContent()).toBe('No case matches.');
    await expectSound(page);
  });

  test('with scripts off it still has the matrices, the charts and the changed cases', async () => {
    const { page, report } = await open(editedExample(), [], { javaScriptEnabled: false });
    await page.locator('#question-1').getByRole('radio', { name: 'Difference' }).check();
    expect(await page.locator('#question-1 .matrix:visible').textContent()).toMatch(/\+\d/);
    expect(await page.getByRole('img', { name: 'Reliability diagram' }).count()).toBe(3);
    expect(await idsIn(page.locator('#cases'))).toEqual(expect.arrayContaining(report.questions.route.broken));
  });

  test.each([
    ['green', 'Green', () => released(routed(OPTIONS, BEFORE), {})],
    ['no-baseline', 'No baseline', () => folder(routed(OPTIONS, BEFORE))],
    ['incomplete', 'Incomplete', () => released(routed(OPTIONS, BEFORE), routed(OPTIONS, [['z', '10'], ...BEFORE]))],
    ['review', 'Review', () => released(routed(OPTIONS, BEFORE), routed([...OPTIONS, 'sales'], BEFORE.slice(1)))],
  ])('%s has a sound page with every reason and notice', async (verdict, word, suite) => {
    const { page, report } = await open(await suite(), ANSWERS);
    expect(report.verdict).toBe(verdict);
    const shown = await page.locator('#verdict').innerText();
    for (const text of [word, report.summary, ...report.notices, ...report.reasons.map((reason) => reason.text)])
      expect(shown).toContain(text);
    await expectSound(page);
  });

  test('a run with no answer at all has a page too', async () => {
    const { page, report } = await open(
      await released(routed(OPTIONS, BEFORE), routed(['sales', ...OPTIONS], BEFORE)),
      ['--offline'],
    );
    expect([report.verdict, report.questions.route.n]).toEqual(['incomplete', 0]);
    expect(await page.locator('#cases').getByText('no answer', { exact: true }).count()).toBe(BEFORE.length);
    await expectSound(page);
  });

  test("markup and control codes in users' text stay text", async () => {
    const marked = (name) => `${name}</script><!--<script><b class="x">'|]]>&amp;\u001b[31m\u202e\u0085$&`;
    const shown = (name) => `${name}</script><!--<script><b class="x">'|]]>&amp;\ufffd[31m\ufffd\ufffd$&`;
    const [label, question] = [marked('label'), marked('question')];
    const fields = { state: marked('ticket'), note: marked('note'), tags: [marked('tag')] };
    const suite = (decision) =>
      routed(
        [label, 'other'],
        [
          [marked('id'), label, decision, fields],
          ['skipped', label, label, { skip: marked('skip') }],
        ],
        question,
      );
    const dir = folder(suite(label));
    await jevreg(dir, ['accept', ...ANSWERS]);
    const first = (await jevregJson(dir, ['check', ...ANSWERS])).baseline.release;
    const edited = { [question]: { ...route([label, 'other']), instructions: marked('instructions') } };
    write(dir, { ...suite('other'), 'questions.json': edited });
    expect((await jevreg(dir, ['accept', ...ANSWERS, '--force', '--reason', marked('reason')])).code).toBe(0);

    for (const javaScriptEnabled of [true, false]) {
      const { page } = await open(dir, [...ANSWERS, '--against', first], { javaScriptEnabled, viewport: PHONE });
      const textOf = (selector) => page.locator(selector).textContent();
      for (const name of ['id', 'ticket', 'note', 'tag', 'label'])
        expect(await textOf('#cases')).toContain(shown(name));
      expect(await textOf('#verdict')).toContain(`Skipped skipped: ${shown('skip')}`);
      expect(await textOf('#changes ins')).toBe(shown('instructions'));
      expect(await textOf('#accepted')).toMatch(/forced.*Lost: question/s);
      expect(await textOf('#accepted')).toContain(`reason</script><!--<script><b class="x">`);
      expect([await page.locator('b').count(), await page.locator('script').count()]).toEqual([0, 2]);
      if (!javaScriptEnabled) continue;
      expect(await overflowOf(page)).toBe(0);
      expect(await cellsOf(page, 'Today')).toEqual({ [`${shown('label')} > other`]: `1 ${shown('id')}` });
    }
    expect(read(dir, 'report.html')).not.toMatch(/(?![\t\n])[\p{Cc}\u202e]/u);
    expect(read(dir, 'report.html')).toMatch(
      /Content-Security-Policy" content="default-src 'none'; style-src 'sha256-/,
    );
  });

  test('a release that the gate could not vouch for says so, as the changelog does', async () => {
    const dir = await released(routed(OPTIONS, BEFORE), {});
    const first = (await jevregJson(dir, ['check', ...ANSWERS])).baseline.release;
    write(dir, routed([...OPTIONS, 'sales'], BEFORE.slice(1)));
    expect((await jevreg(dir, ['accept', ...ANSWERS, '--reason', 'A duplicate'])).code).toBe(0);
    const { page, report } = await open(dir, [...ANSWERS, '--against', first]);
    const [review] = report.acceptedSince[0].record.review;
    expect(read(dir, 'CHANGELOG.md')).toContain('- Not vouched for: ');
    expect(await page.locator('#accepted .sentences li').allTextContents()).toContain(`Not vouched for: ${review}`);
  });

  test('a Chinese browser shows no English, in any fold, list, tooltip or label', async () => {
    const names =
      /jevreg|jev-[\w.]+|\d{4}-[\da-f]{6,}|\w+\.jsonl?|\b(ECE|Brier|AUROC|MAE|F1|RED|red|true|English|noul|choice|score|shadow|other|id|tag|instructions|criteria|threshold|minConfidence|escalationCost|tune)\b/g;
    const englishOn = async (page) => (await wordsOn(page)).filter((text) => /[a-z]/i.test(text.replace(names, '')));
    const { dir, args } = await chineseSuite();
    const { page, report } = await open(dir, args, CHINESE);
    expect([report.language, await languageOf(page)]).toEqual(['en', 'zh-CN']);
    for (const part of ['.reasons', '.meaning', '.notices', '.findings', '#accepted', '#changes', '#trade', '.long'])
      expect(await page.locator(part).count(), part).toBeGreaterThan(0);
    await unfold(page);
    await page.locator('.matrix button').first().hover();
    expect(await englishOn(page)).toEqual([]);
    for (const opener of ['.reasons button', '.shifts button', '.matrix button']) {
      await page.locator(opener).first().click();
      expect(await idsIn(page.getByRole('dialog'))).not.toEqual([]);
      expect(await englishOn(page)).toEqual([]);
      await page.getByRole('button', { name: '关闭' }).click();
    }
    await expectSound(page);
    expect((await englishOn(page)).length).toBeGreaterThan(100);

    const unscripted = (await open(dir, [...args, '--lang', 'zh'], { javaScriptEnabled: false })).page;
    expect([await languageOf(unscripted), await englishOn(unscripted)]).toEqual(['zh-CN', []]);
    expect(await unscripted.getByRole('radio', { name: 'English' }).count()).toBe(0);
  });

  test('the browser decides the language, whatever the report was written in', async () => {
    const dir = await released(routed(OPTIONS, BEFORE), routed(OPTIONS, AFTER));
    const seen = async (lang, locale) => wordsOn((await open(dir, [...ANSWERS, '--lang', lang], { locale })).page);
    const [english, chinese] = [await seen('en', 'en-US'), await seen('zh', 'zh-CN')];
    expect(english).not.toEqual(chinese);
    expect(await seen('zh', 'de-DE')).toEqual(english);
    expect(await seen('en', 'zh-TW')).toEqual(chinese);
  });

  test("the switch works both ways, keeps the reader's place and is remembered", async () => {
    const { page } = await open(editedExample());
    const cases = page.locator('#cases');
    await page.locator('#question-0 > summary').click();
    await page.locator('#question-1').getByRole('radio', { name: 'Difference' }).check();
    await cases.getByLabel('Search').fill('e');
    await cases.getByLabel('Question').selectOption('route');
    await cases.getByRole('button', { name: 'Next' }).first().click();
    await cases.evaluate((element) => element.scrollIntoView());
    const place = async () => ({
      open: await page.$$eval('details', (all) => all.map(({ open }) => open)),
      values: await page.$$eval('main :is(select, [type=search], input:checked)', (all) =>
        all.map(({ value }) => value),
      ),
      ids: await cases.locator('.case-id').allTextContents(),
      top: expect.closeTo((await cases.boundingBox()).y, -1),
    });
    const [english, title, before] = [await wordsOn(page), await page.title(), await place()];
    const expectPlace = async () => expect({ ...(await place()), top: (await cases.boundingBox()).y }).toEqual(before);
    // Not `check`, which scrolls before it clicks.
    const click = async (language) => {
      const { x, y } = await page.getByRole('radio', { name: language }).boundingBox();
      await page.mouse.click(x + 10, y + 10);
    };

    await click('中文');
    expect([await languageOf(page), await page.title()]).toEqual(['zh-CN', expect.stringContaining('回归报告')]);
    expect(await cases.locator('.pager').first().textContent()).toContain('第 2 / ');
    await expectPlace();
    await page.keyboard.press('ArrowLeft');
    expect([await languageOf(page), await page.title(), await wordsOn(page)]).toEqual(['en', title, english]);
    await expectPlace();

    await click('中文');
    await page.reload();
    expect(await page.getByRole('radio', { name: '中文' }).isChecked()).toBe(true);
    expect(await page.locator('#cases h2').textContent()).toBe('用例');
  });

  test('the page is hidden until it is in the right language, also where nothing can be stored', async () => {
    const { page } = await open(folder(routed(OPTIONS, BEFORE)), ANSWERS, CHINESE);
    await page.addInitScript(() => {
      Object.defineProperty(window, 'localStorage', { get: () => undefined });
      // This comes when the whole file is read, just before the page's script starts on it.
      document.addEventListener('readystatechange', () => {
        const heading = document.querySelector('#cases h2');
        window.seen = [...(window.seen ?? []), `${heading.textContent} ${getComputedStyle(heading).visibility}`];
      });
    });
    await page.reload();
    expect(await page.evaluate('seen')).toEqual(['Cases hidden', '用例 visible']);
    await speak(page, 'English');
    expect(await languageOf(page)).toBe('en');
  });

  describeShared('on real answers', () => {
    function recorded(name, first, second) {
      const file = (...parts) => readFileSync(join(SHARED, 'recordings', name, ...parts));
      const run = (at) => ({
        'questions.json': file(at, 'questions.json'),
        'answers.jsonl': file(at, 'answers.jsonl'),
      });
      return released({ 'cases.jsonl': file('cases.jsonl'), ...run(first) }, run(second));
    }

    test('the first screen of support-triage tells that accuracy rose while critical tickets were lost', async () => {
      const { page } = await open(await recorded('support-triage', 'v0.6.0', 'v0.7.0'), ANSWERS);
      for (const viewport of [LAPTOP, PHONE]) {
        await page.setViewportSize(viewport);
        for (const text of [
          'Trade-off',
          'Accuracy rose',
          'level 2 cases caught fell from 17 to 11 of 26',
          'is critical',
        ]) {
          const { y, height } = await page.locator('#verdict').getByText(text).first().boundingBox();
          expect(y + height).toBeLessThan(viewport.height);
        }
      }
      await expectSound(page);
    });

    test('the cases that zh-voice-routing lost are a click away', async () => {
      const { page, report } = await open(await recorded('zh-voice-routing', 'jev-1.13', 'jev-1.14'), ANSWERS);
      const cells = await cellsOf(page, 'Difference');
      expect(cells['音乐点播 > 音乐点播']).toBe(
        ['-3 0 came, 3 left', ...report.questions.route.broken.toSorted()].join(' '),
      );
    });
  });
});
