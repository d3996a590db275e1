import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGenerator } from 'ts-json-schema-generator';
import { toJSONSchema } from 'zod/mini';
import { settingsSchema } from '../src/suite/settings-schema.ts';

// Writes the JSON Schemas that ship in the package. They are committed, because this takes longer than the build.

function ofType(path: string, type: string): object {
  const options = { path, tsconfig: 'tsconfig.json', additionalProperties: true, topRef: false, skipTypeCheck: true };
  return createGenerator(options).createSchema(type);
}

const schemas: Record<string, object> = {
  settings: { title: 'jevreg settings', ...toJSONSchema(settingsSchema, { target: 'draft-7' }) },
  case: { title: 'A jevreg case', ...ofType('src/suite/typed.ts', 'CaseLine') },
  report: { title: 'A jevreg report', ...ofType('src/commands/report/types.ts', 'Report') },
};

const folder = process.argv[2] ?? 'schemas';
for (const [name, schema] of Object.entries(schemas)) {
  writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
