import type { Noise, QuestionNoise, Variation } from '../../commands/noise.ts';
import { labelName } from '../../model/question.ts';
import { fixed, percent } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import { fit, type Screen, table, wrap } from '../layout.ts';
import { usagePhrase } from '../phrases.ts';
import { bullet, more, section, withTexts } from './parts.ts';

const MOST_CASES = 6;

function range({ accuracies }: Variation): string {
  if (accuracies.length === 0) return percent(null);
  const [low, high] = [Math.min(...accuracies), Math.max(...accuracies)];
  return low === high ? percent(low) : `${percent(low)}–${percent(high)}`;
}

function unstableLines({ type }: QuestionNoise, { unstable }: Variation, screen: Screen, isVerbose: boolean): string[] {
  const shown = isVerbose ? unstable : unstable.slice(0, MOST_CASES);
  const rows = shown.map(({ id, label, decisions }) => [
    fit(id, 20),
    fit(`is ${labelName(type, label)}`, 24),
    fit(decisions.map(({ decision, times }) => `${labelName(type, decision)} ×${times}`).join(', '), 44),
  ]);
  return [
    ...withTexts(
      rows,
      shown.map(({ text }) => text),
      screen,
    ),
    ...more(unstable.length - shown.length, 'cases', screen, '    '),
  ];
}

export function noiseLines(noise: Noise, screen: Screen, isVerbose: boolean): string[] {
  const { gate, missing, notices, runs, model } = noise;
  if (!gate)
    return [
      'The noise could not be measured, because answers are missing.',
      ...missing.flatMap(({ text }) => bullet('✗', text, screen)),
    ];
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
  const header = ['question', 'n', 'changed', 'unstable', 'accuracy', 'median move', 'largest'].map(screen.colors.dim);
  const advice =
    gate.stopped > 0 ? ' Reword what the unstable cases hinge on, check their labels, or set `tolerance`.' : '';
  return [
    screen.colors.bold(`With nothing changed, the gate stopped ${gate.stopped} of ${gate.pairs} pairs of runs.`),
    ...wrap(`"Accuracy may not drop" would have stopped ${gate.accuracyDrops}.${advice}`, screen, '  '),
    ...notices.flatMap((notice) => bullet('!', notice, screen)),
    ...section('Between two identical runs', table([header, ...rows]), screen),
    ...questions.flatMap(([id, found]) =>
      section(`Unstable in ${id}`, unstableLines(found, found, screen, isVerbose), screen),
    ),
    ...questions.flatMap(([id, found]) => {
      const { shuffled } = found;
      if (!shuffled) return [];
      const text = `Another order changes ${percent(shuffled.changed)} of decisions, where a plain rerun changes ${percent(found.changed)}. Accuracy: ${range(shuffled)}.`;
      return section(
        `The order of options in ${id}`,
        [...wrap(text, screen, '  '), ...unstableLines(found, shuffled, screen, isVerbose)],
        screen,
      );
    }),
    '',
    screen.colors.dim(plain(`${count(runs, 'run')} · ${model} · ${usagePhrase(noise)}`)),
  ];
}
