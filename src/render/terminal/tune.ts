import type { Tuned, Tuning } from '../../commands/tune.ts';
import { type Message, message } from '../../model/message.ts';
import { sumOf } from '../../text/lists.ts';
import { fixed, percent } from '../../text/numbers.ts';
import { type Screen, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { bullets, headedTable, headings, headline, nextLines, section } from './parts.ts';

const BAR = 30;

function curveLines({ setting, curve, current, best }: Tuned, screen: Screen): string[] {
  const { words, colors } = screen;
  const tenths = curve.filter((_, step) => step % 10 === 0 && step > 0 && step < 100);
  const byValue = new Map([...tenths, best, current].map((point) => [point.value, point]));
  const points = [...byValue.values()].sort((a, b) => a.value - b.value);
  const highest = Math.max(...points.map(({ cost }) => cost)) || 1;
  const hasEscalation = setting === 'minConfidence';
  const rows = points.map(({ value, cost, escalated }) => {
    const marks = [value === current.value && words('tuneView.now'), value === best.value && words('tuneView.lowest')];
    const marked = colors.bold(words('phrase.series', { items: marks.filter((mark) => mark !== false) }));
    const bar = `${'█'.repeat(Math.round((cost / highest) * BAR))} ${marked}`;
    return [fixed(value, 2), ...(hasEscalation ? [percent(escalated, 0)] : []), fixed(cost * 100, 1), bar];
  });
  const top = [setting, ...headings(screen, hasEscalation && 'escalated', 'costPer100')];
  return headedTable(top, rows, screen, `${'r'.repeat(top.length)}l`);
}

function advice({ setting, current, best, saving, savingInterval, recommended }: Tuned): Message[] {
  const saved = message('tuneView.saving', { saving, interval: savingInterval });
  const escalates = setting === 'minConfidence';
  if (recommended !== null) {
    const escalated = escalates ? [message('tuneView.escalated', { share: best.escalated })] : [];
    return [message('tuneView.set', { setting, value: recommended, saved }), ...escalated];
  }
  const keep =
    escalates && current.value === 0
      ? message('tuneView.escalateNothing')
      : message('tuneView.keep', { setting, value: current.value });
  if (best.value === current.value) return [keep, message('tuneView.cheapest')];
  return [keep, saving > 0 ? message('tuneView.withinNoise', { saved }) : message('tuneView.savesNothing')];
}

export function tuneLines(
  { questions, untuned, missing, noticeMessages, written }: Tuning,
  screen: Screen,
  suite: string,
  flags: string[],
  /** The settings file, if it is code, which --write leaves alone. */
  code: string | undefined,
): string[] {
  const { words } = screen;
  if (missing.length > 0) return [words('tuneView.answersMissing'), ...bullets('✗', missing, screen)];
  const tuned = Object.entries(questions);
  const changes = sumOf(tuned, ([, { recommended }]) => recommended !== null);
  const proposal = changes > 0 ? words('tuneView.wouldSave', { changes }) : words('tuneView.noChange');
  const step = written
    ? { command: nextCommand(suite, 'check'), purpose: message('next.seeMoves') }
    : code
      ? { command: nextCommand(suite, 'check'), purpose: message('next.setInCode', { file: code }) }
      : { command: nextCommand(suite, 'tune', '--write', ...flags), purpose: message('next.writeSettings') };
  const causes = untuned.map(({ question, causeMessage: detail }) =>
    message('gate.aboutQuestion', { question, detail }),
  );
  return [
    ...headline(written ? words('tuneView.wrote', { changes, file: written }) : proposal, screen),
    ...bullets('!', noticeMessages, screen),
    ...tuned.flatMap(([question, found]) => {
      const text = words('phrase.sentences', { sentences: advice(found).map(words.say) });
      const heading = words(`tuneView.fittedOn.${found.fittedOn}`, { question, n: found.n });
      return section(heading, [...wrap(text, screen, '  '), ...curveLines(found, screen)], screen);
    }),
    ...section(words('tuneView.notTuned'), bullets('•', causes, screen), screen),
    ...nextLines(changes > 0 ? [step] : [], screen),
  ];
}
