import type { Question } from '../model/question.ts';

export const STARTER_QUESTIONS = `{
  "is_urgent": {
    "type": "noul",
    "instructions": "Does this message need an answer today?"
  },
  "route": {
    "type": "choice",
    "instructions": "Which team should take this message?",
    "criteria": {
      "billing": "Invoices, charges and refunds",
      "technical": "Bugs, errors and outages",
      "other": "Anything else"
    }
  }
}
`;

const yamlKey = (id: string): string => (/^\p{L}[\p{L}\d_-]*$/u.test(id) ? id : JSON.stringify(id));

/** Settings to uncomment, for the first Noul and the first Choice or Score. */
function questionSettings(questions: readonly Question[]): string {
  const noul = questions.find(({ type }) => type === 'noul');
  const other = questions.find(({ type }) => type !== 'noul');
  return [
    ...(noul ? [`${yamlKey(noul.id)}:`, '  threshold: 0.35', '  costs: { 1: 5 }'] : []),
    ...(other
      ? [`${yamlKey(other.id)}:`, `  costs: { ${yamlKey(other.options[0]!)}: 3 }`, '  limits: { minAccuracy: 0.85 }']
      : []),
  ]
    .map((line) => `#   ${line}\n`)
    .join('');
}

/** Every setting is commented out, so that the suite starts on the defaults that production has. */
export function starterSettings(questionsFile: string | undefined, asked: readonly Question[]): string {
  const questions =
    questionsFile === undefined
      ? '# questionsFile: ../src/triage.ts#questions'
      : `questionsFile: ${JSON.stringify(questionsFile)}`;
  return `
# Name the version that production uses: an alias such as jev-latest moves, and then every answer does.
# \`offline\` is a stand-in that needs no key. The key is TYPESAFE_API_KEY, in the environment or .env.
# model: jev-1.14.0

# For a gateway or a local server.
# baseUrl: http://localhost:11434

# Questions read from production's own file cannot drift from what runs.
${questions}

# By question id. A mistake costs 1, or for a Score the distance in levels, unless it is listed.
# questions:
${questionSettings(asked)}`;
}
