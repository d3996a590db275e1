import fc from 'fast-check';
import stringWidth from 'fast-string-width';
import { describe, expect, test } from 'vitest';
import { wordsIn } from '../src/messages/say.ts';
import { createScreen, wrap } from '../src/render/layout.ts';
import { jevreg } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';

const CHINESE = { LANG: 'zh_CN.UTF-8', COLUMNS: '80' };
const CLOSING = /^\s*[、。，；：？！）”]/;

/** Users' text is all Chinese here, so any run of English words in the output is ours. */
async function editedSuite() {
  const kinds = { 账单: '发票退款', 故障: '报错崩溃', 其他: '表扬建议' };
  const cases = Array.from({ length: 60 }, (_, n) => {
    const [label, text] = Object.entries(kinds)[n % 3];
    return { id: `c${n}`, state: `${text}，第${n}单`, labels: { 分流: label, 紧急: Number(n % 3 === 1) } };
  });
  const questions = (criteria) => ({
    分流: { type: 'choice', instructions: '交给谁？', criteria },
    紧急: { type: 'noul', instructions: '急吗？', criteria: { true: '报错崩溃', false: '发票退款，表扬建议' } },
  });
  const dir = folder({ 'cases.jsonl': cases, 'questions.json': questions(kinds), 'jevreg.json': { model: 'offline' } });
  await jevreg(dir, ['accept']);
  write(dir, {
    'questions.json': questions({ ...kinds, 账单: '续费', 故障: '报错崩溃，发票退款' }),
    'cases.jsonl': cases.with(0, { ...cases[0], skip: '待定' }),
  });
  return dir;
}

function englishIn(text: string): string[] {
  return text.replace(/jevreg [a-z]+|<[^>]*>/g, '').match(/(?<![-\w])[a-z]{2,},? [a-z]{2,}\b/gi) ?? [];
}

test('every report in the terminal is Chinese, and fits its columns', async () => {
  const dir = await editedSuite();
  const commands = [
    ['check', '劣化与改善'],
    ['check --verbose', '标签 \\ 判定'],
    ['why --dry-run', '逐项验证需要'],
    ['why', '建议撤销'],
    ['accept', '未归档'],
    ['accept --force --reason 先上线', '已归档 0002'],
    ['history', '不如历史最佳'],
    ['history --question 分流 --class 账单', '← 自此劣化'],
    ['noise --runs 2 --shuffle', '门禁误拦了 0 次'],
    ['tune --escalation-cost 0.3', '每百条代价'],
  ];
  for (const [command, expected] of commands) {
    const { stdout } = await jevreg(dir, command.split(' '), { env: CHINESE });
    expect(stdout, command).toContain(expected);
    expect(englishIn(stdout), command).toEqual([]);
    const misfits = stdout.split('\n').filter((line) => stringWidth(line) > 80 || CLOSING.test(line));
    expect(misfits, command).toEqual([]);
  }
});

test('the columns of a Chinese table line up', async () => {
  const { stdout } = await jevreg(await editedSuite(), ['check', '--verbose'], { env: CHINESE });
  const lines = stdout.split('\n');
  const start = lines.findIndex((line) => line.includes('标签 \\ 判定'));
  const matrix = lines.slice(start, start + 4);
  expect(new Set(matrix.map((line) => line.length)).size).toBeGreaterThan(1);
  expect(new Set(matrix.map((line) => stringWidth(line))).size).toBe(1);
});

test('what a team shares follows the flag, and not the locale', async () => {
  const dir = await editedSuite();
  const files = ['--markdown', 'r.md', '--junit', 'r.xml'];
  const testNames = () => read(dir, 'r.xml').match(/<testcase .*/g);
  await jevreg(dir, ['check', ...files], { env: CHINESE });
  expect(read(dir, 'r.md')).toContain('### Lost and won');
  const names = testNames();

  await jevreg(dir, ['accept', '--force', '--reason', '先上线', '--lang', 'zh']);
  const [, entry, earlier] = read(dir, 'CHANGELOG.md').split(/^## /m);
  expect(entry).toMatch(/\*\*强制发布\*\*.*\n- 理由：先上线.*门禁无法担保：/s);
  expect(earlier).toContain('The first baseline');
  await jevreg(dir, ['check', '--against', '1', '--lang', 'zh', ...files]);
  expect(read(dir, 'r.md')).toMatch(/理由：先上线.*门禁无法担保：/s);
  for (const text of [entry, read(dir, 'r.md'), read(dir, 'r.xml')]) expect(englishIn(text)).toEqual([]);
  expect(testNames()).toEqual(names);
});

test('a release accepted in Chinese is reported in English too', async () => {
  const dir = await editedSuite();
  await jevreg(dir, ['accept', '--force', '--reason', '先上线', '--lang', 'zh']);
  await jevreg(dir, ['check', '--against', '1', '--markdown', 'r.md']);
  expect(read(dir, 'r.md')).toContain('- Not vouched for: 1 case that the baseline got right was skipped');
});

describe('wrapping', () => {
  const screen = (columns: number) => createScreen(columns, false, wordsIn('zh'));

  test('keeps punctuation with its text, whatever stands before it', () => {
    const piece = fc.constantFrom(
      '用例',
      'billing。',
      '0.93，',
      '（转人工）',
      '“是”、',
      '12%；',
      '\x1b[1mred\x1b[22m。',
      '条 ',
    );
    fc.assert(
      fc.property(
        fc.array(piece, { minLength: 20, maxLength: 60 }),
        fc.integer({ min: 50, max: 80 }),
        (pieces, columns) => {
          const text = pieces.join('的');
          const lines = wrap(text, screen(columns));
          expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
          expect(
            lines.filter((line) => stringWidth(line) > columns || CLOSING.test(line) || /[（“]$/.test(line)),
          ).toEqual([]);
        },
      ),
    );
  });

  test("does not split a release's name after a colon", () => {
    expect(wrap('一二三四五六：0001-3a0eb6', screen(20))).toEqual(['一二三四五六：', '0001-3a0eb6']);
  });
});
