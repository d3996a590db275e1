import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe } from 'vitest';

const executablePath =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)))
    .find((file) => existsSync(file));

/** Skips where there is no browser, except in CI, where that is a failure. */
export function describeBrowser(name, tests) {
  const skip = !executablePath && !process.env.CI;
  if (skip) console.warn(`Skipped "${name}": it needs chromium on the PATH, or its path in CHROMIUM.`);
  describe.skipIf(skip)(name, tests);
}

export function launchBrowser() {
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** What axe finds serious or critical on a page. */
export async function seriousFindings(page) {
  await page.evaluate(await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
