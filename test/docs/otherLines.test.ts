import { exec } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ensureCodeServer, ENTRY } from '../../scripts/findEditor.mjs';
import { linesThatStart, NPM_LINES, PROJECT } from './pages';

test('the docs have no line that no test runs', () => {
  expect(linesThatStart(/(?!(tiller|curl|code|docker|npm) )/)).toEqual([]);
  expect(linesThatStart(/npm /).sort()).toEqual(Object.values(NPM_LINES).sort());
});

test.each(linesThatStart(/code /))('%s installs the extension', async (line) => {
  const [prefix, folder] = await Promise.all([ensureCodeServer(), mkdtemp(join(tmpdir(), 'tiller-code-'))]);
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const editor = `'${join(prefix, 'bin/node')}' '${join(prefix, ENTRY)}'`;
  await writeFile(join(folder, 'code'), `#!/bin/sh\nexec ${editor} "$@"\n`, { mode: 0o755 });
  const env = { HOME: folder, PATH: folder + delimiter + process.env.PATH, EXTENSIONS_GALLERY: '{}' };
  const { stdout } = await promisify(exec)(`${line} && code --list-extensions`, { cwd: PROJECT, env });
  expect(stdout).toMatch(/^\w+\.tiller$/m);
});
