import type { Words } from '../messages/say.ts';
import type { Question } from '../model/question.ts';
import { TYPES } from '../model/types/index.ts';

export function starterQuestions(words: Words): string {
  const criteria = {
    billing: words('starter.billing'),
    technical: words('starter.technical'),
    other: words('starter.other'),
  };
  const questions = {
    is_urgent: { type: 'noul', instructions: words('starter.isUrgent') },
    route: { type: 'choice', instructions: words('starter.route'), criteria },
  };
  return `${JSON.stringify(questions, null, 2)}\n`;
}

const yamlKey = (id: string): string => (/^\p{L}[\p{L}\d_-]*$/u.test(id) ? id : JSON.stringify(id));
const hasThreshold = ({ type }: Question): boolean => TYPES[type].cutOff === 'threshold';

/** Settings to uncomment, for the first question that has a threshold and the first that has none. */
function questionSettings(questions: readonly Question[]): string {
  const yesOrNo = questions.find(hasThreshold);
  const other = questions.find((question) => !hasThreshold(question));
  const costs = other?.options.slice(0, 1).map((option) => `${yamlKey(option)}: 3`);
  return [
    ...(yesOrNo ? [`${yamlKey(yesOrNo.id)}:`, '  threshold: 0.35', '  costs: { 1: 5 }'] : []),
    ...(other ? [`${yamlKey(other.id)}:`, `  costs: { ${costs} }`, '  limits: { minAccuracy: 0.85 }'] : []),
  ]
    .map((line) => `#   ${line}\n`)
    .join('');
}

export function languageLines(words: Words): string {
  return `\n${words('starter.aboutLanguage')}\nlanguage: ${words.language}`;
}

/** The settings that bear on answers are commented out, so that the suite starts on production's defaults. */
export function starterSettings(questionsFile: string | undefined, asked: readonly Question[], words: Words): string {
  const questions =
    questionsFile === undefined
      ? '# questionsFile: ../src/triage.ts#questions'
      : `questionsFile: ${JSON.stringify(questionsFile)}`;
  return `${languageLines(words)}

${words('starter.aboutModel')}
# model: jev-1.14.0

${words('starter.aboutBaseUrl')}
# baseUrl: http://localhost:11434

${words('starter.aboutQuestionsFile')}
${questions}

${words('starter.aboutQuestions')}
# questions:
${questionSettings(asked)}`;
}

export function applicationSettings(run: string, questionsFile: string | undefined, words: Words): string {
  return `${languageLines(words)}

${words('starter.aboutRun')}
run: ${JSON.stringify(run)}
${questionsFile === undefined ? '' : `questionsFile: ${JSON.stringify(questionsFile)}\n`}
${words('starter.aboutOutputs')}
outputs:
  action: {}
  # action: { values: [page, queue, ignore], costs: { page: 10 } }
  # tags: { set: true }

${words('starter.aboutBaseUrl')}
# baseUrl: http://localhost:11434
`;
}
