import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type JsonText, objectText } from '../text/json-text.ts';
import { lineAt, type Path } from './document.ts';
import { CONFLICT_MARKER } from './json-lines.ts';
import { InputError } from './problems.ts';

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
  const marker = CONFLICT_MARKER.exec(source);
  if (marker) {
    const line = lineAt(source, marker.index);
    throw new InputError({ file, line, cause: 'This is a merge-conflict marker.', fix: 'Finish the merge.' });
  }
  const what = printParseErrorCode(first!.error).replace(/\B[A-Z]/g, ' $&');
  throw new InputError({
    file,
    line: lineAt(source, first!.offset),
    cause: `This is not valid JSON: ${what.toLowerCase()}.`,
    fix: 'Look for a missing comma or bracket here or on the line above, and use straight double quotes.',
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
