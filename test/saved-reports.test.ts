import { expect, test } from 'vitest';
import { jevreg } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';

// People and programs read these reports, so a change to them must be meant. Save one with `vitest --update`.
async function expectSaved(text: string, name: string): Promise<void> {
  const undated = text.replace(/0001-\w{6} \([\d-]{10}\)/g, 'RELEASE (DAY)');
  await expect(undated).toMatchFileSnapshot(`fixtures/reports/${name}`);
}

test("the example's English reports are the saved ones, green and red", async () => {
  const dir = folder();
  await jevreg(dir, ['init', '--example']);
  async function expectReports(verdict: string): Promise<void> {
    const { stdout } = await jevreg(dir, ['check', '--markdown', 'r.md', '--junit', 'r.xml']);
    await expectSaved(stdout, `${verdict}.txt`);
    for (const ending of ['md', 'xml']) await expectSaved(read(dir, `r.${ending}`), `${verdict}.${ending}`);
  }
  await expectReports('green');

  const wider = 'problems with orders, customers, card payments or stock, bugs, errors';
  write(dir, { 'questions.json': read(dir, 'questions.json').replace('bugs, errors', wider) });
  await expectReports('red');
  await expectSaved((await jevreg(dir, ['check', '--verbose'])).stdout, 'red.verbose.txt');
});
