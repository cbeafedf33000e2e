import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installApart } from '../installApart.mjs';
import { PROJECT_DIR } from '../run.mjs';

const PACKAGES = [
  'ag-grid-community@36.3.0',
  'flatpickr@4.6.13',
  'quill@2.0.3',
  'swagger-ui-dist@5.36.0',
  'tabulator-tables@6.7.1',
  'todomvc@0.1.1',
  'tom-select@2.7.0',
  'trix@2.1.19',
];

/** Named for the versions, so that a change to them installs anew. */
const FOLDER = `eval-apps-${createHash('sha256').update(PACKAGES.join()).digest('hex').slice(0, 8)}`;
const PREFIX = join(PROJECT_DIR, 'node_modules/.cache', FOLDER);
const DONE_MARK = join(PREFIX, 'installed');

export const APPS_DIR = join(PREFIX, 'node_modules');

export async function installApps() {
  if (existsSync(DONE_MARK)) return;
  await installApart(PREFIX, PACKAGES);
  await writeFile(DONE_MARK, '');
}
