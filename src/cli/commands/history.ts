import { type HistoryOptions, history, oldRelease } from '../../commands/history.ts';
import { historyLines } from '../../render/terminal/history.ts';
import { indented, objectText } from '../../text/json-text.ts';
import { plain } from '../../text/strings.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { inert, print } from '../output.ts';

/** The questions alone go to stdout, so that they can be sent straight into questions.json. */
function show(dir: string, name: string): void {
  const { release, model, questions } = oldRelease(dir, name);
  const bounds = questions.flatMap(({ id, rules }) =>
    (['threshold', 'minConfidence'] as const).flatMap((setting) =>
      rules[setting] === undefined ? [] : [`, ${id} ${setting} ${rules[setting]}`],
    ),
  );
  process.stderr.write(`${plain(`${release} ran on ${model}${bounds.join('')}.`)}\n`);
  process.stdout.write(`${inert(indented(objectText(questions.map(({ id, text }) => [id, text]))))}\n`);
}

export async function run(
  flags: CommonFlags & HistoryOptions & { show?: string; verbose?: boolean },
): Promise<ExitCode> {
  if (flags.show !== undefined) show(flags.suite, flags.show);
  else {
    const view = {
      suite: flags.suite,
      isNamed: (flags.question ?? flags.class ?? flags.case) !== undefined,
      isVerbose: flags.verbose ?? false,
    };
    print(flags, await history(flags.suite, flags), (result, screen) => historyLines(result, screen, view));
  }
  return EXIT.done;
}
