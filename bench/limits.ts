// Input past each stated limit has to be refused quickly, by name, within a cap on memory.
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { serve } from '../test/support/server.ts';
import { CLI, timeNode } from './support/process.ts';
import { inScratch } from './support/scratch.ts';

const MIB = 1024 * 1024;
const HEAP_CAP = '--max-old-space-size=256';
const caseLine = (id: number, state: string): string => `{"id":${id},"state":${state},"labels":{"q":1}}\n`;

const endless = await serve((_, response) => {
  const chunk = Buffer.alloc(MIB, ' ');
  const pour = (): void => {
    while (!response.destroyed && response.write(chunk));
  };
  response.on('drain', pour);
  pour();
});

const TRIALS: {
  input: string;
  names: RegExp;
  command?: string[];
  file?: string;
  content?(): string | Uint8Array;
  size?: number;
}[] = [
  {
    input: '1,000,001 cases',
    names: /1,000,000/,
    content: () => Array.from({ length: 1_000_001 }, (_, id) => caseLine(id, '"x"')).join(''),
  },
  { input: 'a 33 MiB line', names: /32 MiB/, content: () => caseLine(1, `"${'x'.repeat(33 * MIB)}"`) },
  {
    input: 'nesting a million deep',
    names: /64 levels/,
    content: () => caseLine(1, '['.repeat(1e6) + ']'.repeat(1e6)),
  },
  { input: 'a 2 GiB cases file', names: /500 MiB/, size: 2048 * MIB },
  { input: 'an endless reply', names: /32 MiB/ },
  {
    input: 'a sheet that unpacks to 201 MiB',
    names: /200 MiB/,
    command: ['import', 'big.xlsx'],
    file: 'big.xlsx',
    content: () => zipSync({ 'xl/worksheets/sheet1.xml': Buffer.alloc(201 * MIB, ' ') }, { level: 1 }),
  },
];

const rows: object[] = [];
for (const { input, names, command = ['check'], file = 'cases.jsonl', content, size } of TRIALS) {
  await inScratch(async (dir) => {
    writeFileSync(join(dir, 'questions.json'), '{"q":{"type":"noul","instructions":"Yes?"}}');
    writeFileSync(join(dir, 'jevreg.json'), JSON.stringify({ baseUrl: endless.url }));
    writeFileSync(join(dir, 'cases.jsonl'), caseLine(1, '"x"'));
    if (content) writeFileSync(join(dir, file), content());
    if (size) truncateSync(join(dir, file), size);
    const { ms, megabytes, code, stdout, stderr } = await timeNode(dir, [HEAP_CAP, CLI, ...command], {
      codes: [2, 3],
      memory: true,
    });
    if (!names.test((stdout + stderr).replace(/\s+/g, ' ')))
      throw new Error(`${input} was not refused by name: ${stdout}${stderr}`);
    rows.push({ input, exit: code, ms: Math.round(ms), MB: megabytes });
  });
}
await endless.close();
console.table(rows);
