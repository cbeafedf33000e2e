// Builds, and writes tiller.vsix.
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { PROJECT_DIR, runNode } from './run.mjs';

const SHIPPED = ['dist', 'media', 'README.md', 'LICENSE', 'tiller.config.schema.json'];
/** Types, and the trace viewer's and recorder's pages. */
const UNUSED_IN_PLAYWRIGHT = ['types', 'lib/vite'];

async function stageProject(stage) {
  const filter = (path) => !path.endsWith('.map') && !path.endsWith(join('dist', 'cache'));
  for (const name of SHIPPED) await cp(join(PROJECT_DIR, name), join(stage, name), { recursive: true, filter });

  const manifest = JSON.parse(await readFile(join(PROJECT_DIR, 'package.json'), 'utf8'));
  const forEditor = { ...manifest, files: SHIPPED, scripts: undefined, devDependencies: undefined };
  await writeFile(join(stage, 'package.json'), JSON.stringify(forEditor, null, 2));
}

async function stagePlaywright(stage) {
  const source = join(PROJECT_DIR, 'node_modules/playwright-core');
  const filter = (path) => !UNUSED_IN_PLAYWRIGHT.includes(relative(source, path).replaceAll(sep, '/'));
  await cp(source, join(stage, 'dist/node_modules/playwright-core'), { recursive: true, dereference: true, filter });
}

await runNode('esbuild.mjs');
// Staged in another folder, so that dist, which npm packs too, never holds a second playwright-core.
const stage = await mkdtemp(join(tmpdir(), 'tiller-vsix-'));
try {
  await stageProject(stage);
  await stagePlaywright(stage);
  await createVSIX({
    cwd: stage,
    packagePath: join(PROJECT_DIR, 'tiller.vsix'),
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  await rm(stage, { recursive: true, force: true });
}
