import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type JsonText, objectText } from '../text/json-text.ts';
import { lineAt, type Path } from './document.ts';
import { InputError } from './problems.ts';
import { CONFLICT_MARKER, slipIn } from './slips.ts';

function textOf(node: Node, source: string): JsonText {
  const children = node.children ?? [];
  if (node.type === 'array') return `[${children.map((child) => textOf(child, source)).join(',')}]`;
  if (node.type !== 'object') return source.slice(node.offset, node.offset + node.length);
  return objectText(children.map(({ children: pair }) => [pair![0]!.value, textOf(pair![1]!, source)]));
}

/** Reads JSON with comments and trailing commas, as editors allow it. Anything worse is reported by line. */
export function readLooseJson(file: string, source: string): JsonText {
  const errors: ParseError[] = [];
  const tree = parseTree(source, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (tree && !first) return textOf(tree, source);
  if (source.trim() === '')
    throw new InputError({ file, cause: 'The file is empty.', fix: 'Fill it in, or delete it.' });
  const line = lineAt(source, CONFLICT_MARKER.exec(source)?.index ?? first!.offset);
  const what = printParseErrorCode(first!.error).replace(/\B[A-Z]/g, ' $&');
  throw new InputError({
    file,
    line,
    cause: `This is not valid JSON: ${what.toLowerCase()}.`,
    fix: 'Look for a missing comma or bracket here or on the line above, and use straight double quotes.',
    ...slipIn(source.split('\n')[line - 1]!.trimEnd()),
  });
}

export function lineInJson(source: string, path: Path): number {
  const tree = parseTree(source)!;
  for (let length = path.length; length > 0; length--) {
    const node = findNodeAtLocation(tree, path.slice(0, length));
    if (node) return lineAt(source, node.offset);
  }
  return 1;
}
