import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { write } from '../../test/support/write.ts';

export async function inScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), 'jevreg-bench-'));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function withSuite<T>(files: Record<string, unknown>, work: (dir: string) => Promise<T>): Promise<T> {
  return inScratch((dir) => {
    write(dir, files);
    return work(dir);
  });
}
