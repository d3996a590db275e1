import { join } from 'node:path';
import { choice, noul, TypeSafeClient } from '@typesafe-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createRecorder } from '../dist/index.js';
import { describeBrowser, launchBrowser } from './support/browser.ts';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { openLabelPage, startLabel } from './support/label.ts';
import { serve, wireReply } from './support/server.ts';

const MODEL = 'jev-1.14.0';
const KEY = 'sk-only-for-this-test';
const TOPICS = { refund: 'billing', invoice: 'billing', crash: 'technical', parking: 'other' };
const PLACES = ['Leeds', 'Hangzhou', 'Lagos', 'Lima', 'Oslo', 'Pune', 'Quito', 'Riga'];

const questionsWith = (billing) => ({
  urgent: noul('Does it have to be done today?'),
  route: choice('Which team?', { billing, technical: 'A crash', other: null }),
});

const topicOf = (ticket) => Object.keys(TOPICS).find((topic) => ticket.includes(topic));

/** Stands in for Jev. It reads the descriptions, so an edit to one changes its answers. */
function answer(request) {
  const { ticket } = request.body.state;
  return wireReply(request, ({ type, criteria }) => {
    if (type === 'noul') return ticket.includes('today') ? 0.95 : 0.05;
    return { [Object.keys(criteria).find((option) => criteria[option]?.includes(topicOf(ticket))) ?? 'other']: 1 };
  });
}

async function runProduction(baseURL, questions, file) {
  const recorder = createRecorder({ file });
  const client = new TypeSafeClient({ apiKey: KEY, baseURL, fetch: recorder.fetch });
  for (const topic of Object.keys(TOPICS)) {
    for (const [at, place] of PLACES.entries()) {
      const id = `${topic}-${at}`;
      const ticket = `Our ${place} office asks about the ${topic} ${at % 2 ? 'today' : 'next week'}. Reply to li.wei@corp.cn`;
      await recorder.withId(id, () => client.systemOne({ model: MODEL, state: { ticket }, questions }));
      // The old system is wrong about invoices, and its decisions must not turn into labels.
      recorder.actual(id, { route: topic === 'invoice' ? 'other' : TOPICS[topic] });
    }
  }
  await recorder.flush();
}

describeBrowser('the whole loop', () => {
  test('production traffic becomes a labelled set that stops a bad edit', async () => {
    const [service, browser] = await Promise.all([serve(answer), launchBrowser()]);
    onTestFinished(() => Promise.all([service.close(), browser.close()]));
    const questions = questionsWith('A refund or an invoice');
    const dir = folder({ 'questions.json': questions, 'jevreg.json': { model: MODEL, baseUrl: service.url } });

    await runProduction(service.url, questions, join(dir, 'shadow.jsonl'));
    expect(read(dir, 'shadow.jsonl')).not.toContain(KEY);

    const drawn = await jevregJson(dir, ['sample', 'shadow.jsonl', '--size', '20']);
    expect(drawn).toMatchObject({ code: 0, calls: 32, toInbox: 19, toCases: 0 });

    const labelling = await startLabel(dir);
    const { press, text, errors } = await openLabelPage(browser, labelling.url);
    for (let left = drawn.toInbox; left > 0; left--) {
      const ticket = await text('#state');
      const position = Object.keys(questions.route.criteria).indexOf(TOPICS[topicOf(ticket)]);
      await press(ticket.includes('today') ? 'y' : 'n', String(position + 1));
      expect(await text('.recap')).toContain('Jev agrees · 100%');
    }
    expect(await text('main')).toContain('The inbox is empty');
    expect(errors).toEqual([]);
    expect((await labelling.stop('SIGINT')).code).toBe(0);
    expect(readLines(dir, 'cases.jsonl')).toHaveLength(19);
    expect(read(dir, 'cases.jsonl')).not.toMatch(/li\.wei|logged/);

    expect((await jevreg(dir, ['accept'])).code).toBe(0);
    expect(await jevregJson(dir, ['check'])).toMatchObject({ code: 0, verdict: 'green', requests: 0 });

    write(dir, { 'questions.json': questionsWith('A refund') });
    const report = await jevregJson(dir, ['check']);
    expect(report).toMatchObject({ code: 1, verdict: 'red' });
    expect(report.worse).toContainEqual(
      expect.objectContaining({ question: 'route', label: 'billing', kind: 'class' }),
    );
    const invoices = readLines(dir, 'cases.jsonl').filter(({ id }) => id.startsWith('invoice'));
    expect(report.questions.route.broken.toSorted()).toEqual(invoices.map(({ id }) => id).toSorted());
    expect((await jevreg(dir, ['accept'])).code).toBe(1);
  });
});
