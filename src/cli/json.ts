const LONG_LIST = 1000;
const ONE_WRITE = 1_000_000;

/** A long list goes out in pieces, an item a line, since as one indented string it takes more memory than the run. */
function* jsonPieces(result: object): Generator<string> {
  const fields = Object.entries(result).filter(([, value]) => value !== undefined);
  yield '{';
  for (const [at, [key, value]] of fields.entries()) {
    yield `${at > 0 ? ',' : ''}\n  ${JSON.stringify(key)}: `;
    if (!Array.isArray(value) || value.length <= LONG_LIST) {
      yield JSON.stringify(value, null, 2).replaceAll('\n', '\n  ');
      continue;
    }
    for (const [position, item] of value.entries()) yield `${position > 0 ? ',' : '['}\n    ${JSON.stringify(item)}`;
    yield '\n  ]';
  }
  yield '\n}\n';
}

export function printJson(result: object): void {
  let waiting = '';
  for (const piece of jsonPieces(result)) {
    if (waiting.length > ONE_WRITE) {
      process.stdout.write(waiting);
      waiting = '';
    }
    waiting += inert(piece);
  }
  process.stdout.write(waiting);
}

/** JSON leaves some control codes and CI's `##[command]` as they are; escaped, they parse to the same text. */
export function inert(json: string): string {
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]|#(?=#(vso)?\[)/g, unicode);
}
