// Writes the files that are derived from the source. With --check, fails if any is stale.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withErrorTable } from './generate/errors.mjs';
import { configSchema, withOptionsTable, withSettings } from './generate/options.mjs';
import { withToolReference } from './generate/tools.mjs';
import { PROJECT_DIR } from './run.mjs';

/** Each file, with the function that gets its present text and returns the right one. */
const GENERATED = {
  'tiller.config.schema.json': configSchema,
  'docs/configuration.md': withOptionsTable,
  'docs/http.md': withErrorTable,
  'docs/tools.md': withToolReference,
  'package.json': withSettings,
};

for (const [name, generate] of Object.entries(GENERATED)) {
  const path = join(PROJECT_DIR, name);
  const present = existsSync(path) ? await readFile(path, 'utf8') : '';
  const right = await generate(present);
  if (right === present) continue;
  if (process.argv.includes('--check')) {
    console.error(`${name} is stale. Run "npm run generate".`);
    process.exitCode = 1;
  } else {
    await writeFile(path, right);
    console.log(`Wrote ${name}.`);
  }
}
