import { basename } from 'node:path';
import type { Service } from '../service/service.ts';
import type { Suite } from '../suite/suite.ts';
import { count, some } from '../text/words.ts';
import { invalidAnswer } from './asker.ts';
import { gapsOf, mixedModels, type Unanswered } from './gaps.ts';
import { readRecording } from './recording.ts';
import { eachCell, emptyRun, type Today } from './today.ts';

/** Today's side from answers that were recorded elsewhere. */
export function recordedToday(suite: Suite, service: Service, file: string): Today {
  const { cases, mismatched } = readRecording(file, suite.questions);
  const run = emptyRun(suite, service);
  const unanswered: Unanswered[] = [];
  const models = new Set<string>();
  const absent = { cause: `${basename(file)} has no line with that id.`, fix: 'Record the answers again.' };
  eachCell(suite, ({ id }, at, position) => {
    const recorded = cases.get(id);
    const answer = recorded?.answers[position];
    if (typeof answer !== 'object') {
      unanswered.push({
        id,
        failure: answer === undefined ? absent : invalidAnswer(suite.questions[position]!.id, answer),
      });
      return;
    }
    run.cases[at]!.answers[position] = [answer];
    models.add(recorded!.model);
  });
  run.model = [...models][0] ?? null;
  const notices: string[] = [];
  const known = new Set(suite.cases.map(({ id }) => id));
  const extra = [...cases.keys()].filter((id) => !known.has(id));
  if (extra.length > 0)
    notices.push(
      `${basename(file)} also answers ${count(extra.length, 'case')} that the suite lacks (${some(extra, 3)}).`,
    );
  if (mismatched.length > 0)
    notices.push(`The recorded answers to ${some(mismatched)} list other options or levels than the suite has.`);
  return { run, gaps: [...mixedModels(models), ...gapsOf(unanswered)], notices, asked: [], recorded: { mismatched } };
}
