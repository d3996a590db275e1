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

/** Every setting is commented out, so that the suite starts on the defaults that production has. */
export function starterSettings(questionsFile: string | undefined): string {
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
#   is_urgent:
#     threshold: 0.35
#     costs: { 1: 5 }
#   route:
#     costs: { billing: { other: 0.5 } }
#     limits: { minAccuracy: 0.85, maxOtherRate: 0.2 }
`;
}
