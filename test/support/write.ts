import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Text and bytes are written as they are, a list for a .jsonl file one item a line, anything else as JSON. */
export function write(dir: string, files: Record<string, unknown>): void {
  for (const [name, content] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === 'string' || content instanceof Uint8Array) writeFileSync(file, content);
    else if (name.endsWith('.jsonl'))
      writeFileSync(file, (content as unknown[]).map((item) => `${JSON.stringify(item)}\n`).join(''));
    else writeFileSync(file, JSON.stringify(content, null, 2));
  }
}
