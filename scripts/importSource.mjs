import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { PROJECT_DIR } from './run.mjs';

/** Loads the exports of some of the project's TypeScript files, which Node 20 cannot import by itself. */
export async function importSource(...paths) {
  const dir = await mkdtemp(join(tmpdir(), 'tiller-source-'));
  const outfile = join(dir, 'source.cjs');
  const contents = paths.map((path) => `export * from ${JSON.stringify(`./${path}`)};`).join('\n');
  try {
    await build({
      stdin: { contents, resolveDir: PROJECT_DIR },
      outfile,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      external: ['playwright-core'],
    });
    return createRequire(import.meta.url)(outfile);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
