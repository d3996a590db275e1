import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The first of these programs on the PATH. Says so when there is none, since its tests then skip. */
export function findTool(...names) {
  const found = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)))
    .find((file) => existsSync(file));
  if (!found) console.warn(`Some tests are skipped: they need ${names[0]} on the PATH.`);
  return found;
}
