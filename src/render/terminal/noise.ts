import type { Noise, QuestionNoise, Variation } from '../../commands/noise.ts';
import { fixed, percent } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { fit, type Screen, wrap } from '../layout.ts';
import { usageMessage } from '../phrases.ts';
import { bullets, headedTable, headings, headline, more, section, withTexts } from './parts.ts';

const MOST_CASES = 6;

function range({ accuracies }: Variation): string {
  if (accuracies.length === 0) return percent(null);
  const [low, high] = [Math.min(...accuracies), Math.max(...accuracies)];
  return low === high ? percent(low) : `${percent(low)}–${percent(high)}`;
}

function unstableLines({ type }: QuestionNoise, { unstable }: Variation, screen: Screen, isVerbose: boolean): string[] {
  const { words } = screen;
  const shown = isVerbose ? unstable : unstable.slice(0, MOST_CASES);
  const rows = shown.map(({ id, label, decisions, text }) => {
    const items = decisions.map(
      ({ decision, times }) => `${words('common.label', { type, label: decision })} ×${times}`,
    );
    const labelled = words('noiseView.labelled', { type, label });
    return { cells: [fit(id, 20), fit(labelled, 24), fit(words('phrase.series', { items }), 44)], text };
  });
  return [...withTexts(rows, screen), ...more(unstable.length - shown.length, 'cases', screen, '    ')];
}

export function noiseLines(noise: Noise, screen: Screen, isVerbose: boolean): string[] {
  const { gate, missing, noticeMessages, runs, model } = noise;
  const { words, colors } = screen;
  if (!gate) return [words('noiseView.notMeasured'), ...bullets('✗', missing, screen)];
  const questions = Object.entries(noise.questions);
  const rows = questions.map(([id, found]) => [
    fit(id, 24),
    String(found.n),
    percent(found.changed),
    String(found.unstable.length),
    range(found),
    fixed(found.medianSpread, 2),
    fixed(found.largestSpread, 2),
  ]);
  const top = headings(screen, 'question', 'n', 'changed', 'unstable', 'accuracy', 'medianMove', 'largestMove');
  const sentences = [words('noiseView.accuracyRule', gate), ...(gate.stopped > 0 ? [words('noiseView.advice')] : [])];
  return [
    ...headline(words('noiseView.stopped', gate), screen),
    ...wrap(words('phrase.sentences', { sentences }), screen, '  '),
    ...bullets('!', noticeMessages, screen),
    ...section(words('noiseView.betweenRuns'), headedTable(top, rows, screen), screen),
    ...questions.flatMap(([question, found]) =>
      section(words('noiseView.unstable', { question }), unstableLines(found, found, screen, isVerbose), screen),
    ),
    ...questions.flatMap(([question, found]) => {
      const { shuffled, changed } = found;
      if (!shuffled) return [];
      const text = words('noiseView.shuffled', { shuffled: shuffled.changed, changed, accuracy: range(shuffled) });
      const lines = [...wrap(text, screen, '  '), ...unstableLines(found, shuffled, screen, isVerbose)];
      return section(words('noiseView.optionOrder', { question }), lines, screen);
    }),
    '',
    colors.dim(plain(`${words('noiseView.runs', { runs })} · ${model} · ${words.say(usageMessage(noise))}`)),
  ];
}
