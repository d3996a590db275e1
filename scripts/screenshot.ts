// Remakes docs/report.png from the example with one edit: npx tsdown && npx tsx scripts/screenshot.ts
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const root: string = fileURLToPath(new URL('..', import.meta.url));
const dir: string = mkdtempSync(join(tmpdir(), 'jevreg-'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });

try {
  cpSync(join(root, 'example'), dir, { recursive: true });
  const questions = join(dir, 'questions.json');
  writeFileSync(
    questions,
    readFileSync(questions, 'utf8').replace(
      'bugs, errors',
      'problems with orders, customers, card payments or stock, bugs, errors',
    ),
  );
  const command = [join(root, 'dist/cli.cjs'), 'check', '--html', 'report.html'];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: dir, encoding: 'utf8' });
  if (status !== 1) throw new Error(`The edit no longer stops the gate: check exited ${status}.\n${stderr}`);
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, deviceScaleFactor: 1.25, locale: 'en' });
  await page.goto(pathToFileURL(join(dir, 'report.html')).href);
  const box = await page.locator('.pair').boundingBox();
  if (box === null) throw new Error('The report shows no pair of matrices.');
  const clip = { x: 0, y: 0, width: 1100, height: box.y + box.height + 14 };
  await page.screenshot({ path: join(root, 'docs/report.png'), fullPage: true, clip });
} finally {
  await browser.close();
  rmSync(dir, { recursive: true });
}
