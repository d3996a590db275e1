import { basename } from 'node:path';
import { isMessage, type Message, message } from '../model/message.ts';
import { setAnswers } from '../model/run.ts';
import type { Service } from '../service/service.ts';
import type { Suite } from '../suite/suite.ts';
import { byId, shortlist } from '../text/lists.ts';
import { type Candidate, emptyRun, queriesOf } from './candidate.ts';
import { gapsOf, invalidAnswer, mixedModels, type Unanswered } from './gaps.ts';
import { readRecording } from './recording.ts';

/** The candidate from answers that were recorded elsewhere. */
export function recordedCandidate(suite: Suite, service: Service, path: string): Candidate {
  const { cases, mismatched } = readRecording(path, suite.questions);
  const file = basename(path);
  const run = emptyRun(suite, service);
  const unanswered: Unanswered[] = [];
  const models = new Set<string>();
  const absent = { cause: message('recording.noSuchId', { file }), fix: message('recording.recordAgain') };
  for (const { item, question } of queriesOf(run)) {
    const recorded = cases.get(item.id);
    const answer = recorded?.answers.get(question.id);
    if (!recorded || !answer) unanswered.push({ id: item.id, failure: absent });
    else if (isMessage(answer)) unanswered.push({ id: item.id, failure: invalidAnswer(question.id, answer) });
    else {
      setAnswers(run, item, question, [answer]);
      models.add(recorded.model);
    }
  }
  run.model = [...models][0] ?? null;

  const notices: Message[] = [];
  const known = byId(suite.cases);
  const extra = [...cases.keys()].filter((id) => !known.has(id));
  if (extra.length > 0) notices.push(message('recording.extraCases', { file, cases: shortlist(extra, 3) }));
  if (mismatched.length > 0) notices.push(message('recording.otherOptions', { questions: shortlist(mismatched) }));
  return { run, gaps: [...mixedModels(models), ...gapsOf(unanswered)], notices, asked: [], recorded: { mismatched } };
}
