import { build } from 'esbuild';
import { writeLicenses } from './scripts/writeLicenses.mjs';

const debug = process.argv.includes('--debug');
const shared = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, outdir: 'dist', logLevel: 'warning' };

const node = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // playwright-core reads its own files at run time, so it ships unbundled.
  external: ['vscode', 'playwright-core'],
  // The default build of jsonc-parser hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

const inPage = { ...shared, format: 'iife', target: 'chrome120' };

const results = await Promise.all([
  build({ ...node, entryPoints: { cli: 'src/cli.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...inPage, entryPoints: { page: 'src/page/main.ts' }, globalName: 'tiller', footer: { js: 'tiller;' } }),
  // Given a window, turndown tries out its DOMParser, which a page with Trusted Types would report as a violation.
  build({
    ...inPage,
    entryPoints: { extract: 'src/page/extract/main.ts' },
    globalName: 'extract',
    define: { window: 'undefined' },
  }),
]);
await writeLicenses(results, 'dist/THIRD_PARTY_LICENSES.txt');
