import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

const require = createRequire(import.meta.url);

// The schemas hold keywords of their own, such as "optional".
const ajv = new Ajv({ strict: false, allErrors: true });
addFormats(ajv);
ajv.addMetaSchema(require('ajv/dist/refs/json-schema-draft-06.json'));
ajv.addSchema(Object.values(require('har-schema')));

/** Where a file departs from the published schema of HAR 1.2. */
export function harProblems(har: unknown): string[] {
  if (ajv.validate('har.json', har)) return [];
  return ajv.errors!.map(({ instancePath, message }) => `${instancePath} ${message}`);
}
