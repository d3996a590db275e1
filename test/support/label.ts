import { onTestFinished } from 'vitest';
import { start } from './cli.ts';

/** Starts `jevreg label`, and gives its address, what it printed and a way to act as its page does. */
export async function startLabel(dir, args = [], options = {}) {
  const running = start(dir, ['label', '--json', ...args], options);
  const stop = (signal = 'SIGKILL') => {
    running.child.kill(signal);
    return running.done;
  };
  onTestFinished(() => stop());
  const printed = await new Promise((resolve, reject) => {
    running.child.stdout.on('data', () => {
      if (running.output.stdout.endsWith('\n}\n')) resolve(JSON.parse(running.output.stdout));
    });
    running.done.then(({ stderr }) => reject(new Error(stderr)));
  });
  async function act(action) {
    const body = JSON.stringify({ queue: 'inbox', ...action });
    const headers = { 'content-type': 'application/json' };
    return (await fetch(`${printed.url}act`, { method: 'POST', headers, body })).json();
  }
  return { ...printed, stop, act };
}

/** Opens the page. `press` sends keys, each after the last is saved; `errors` gathers what the page complains of. */
export async function openLabelPage(browser, url, options = {}) {
  const context = await browser.newContext({ locale: 'en-GB', viewport: { width: 1280, height: 800 }, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security/.test(message.text()) && errors.push(message.text()));
  const idle = () => page.waitForSelector('main[aria-busy=false]');
  await page.goto(url);
  await page.waitForSelector('nav, [role=alert]');
  async function press(...keys) {
    for (const key of keys) {
      await page.keyboard.press(key);
      await idle();
    }
  }
  return { page, errors, press, idle, text: (selector) => page.locator(selector).innerText() };
}
