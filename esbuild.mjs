import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import { writeLicenses } from './scripts/writeLicenses.mjs';

const debug = process.argv.includes('--debug');
const shared = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, outdir: 'dist', logLevel: 'warning' };

/** Large parts that few runs need. Each is loaded from a file of its own, and throws no TillerError. */
const RARE_FILES = {
  certificateBundle: 'src/secrets/certificateBundle.ts',
  desktopBundle: 'src/sources/focus/desktopBundle.ts',
  metricsBundle: 'src/faces/metrics/metricsBundle.ts',
  oauthBundle: 'src/faces/oauth/oauthBundle.ts',
};

const rareApart = {
  name: 'rare-apart',
  setup(bundler) {
    const filter = new RegExp(`^\\./(${Object.keys(RARE_FILES).join('|')})$`);
    bundler.onResolve({ filter }, ({ path }) => ({ path: `${path}.js`, external: true }));
  },
};

const node = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // playwright-core reads its own files at run time, so it ships unbundled.
  external: ['vscode', 'playwright-core'],
  // Neither the extension host nor a script with a code cache has `import()`.
  supported: { 'dynamic-import': false },
  // The default build of jsonc-parser hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [rareApart],
};

const inPage = { ...shared, format: 'iife', target: 'chrome120' };

/** The extension loads in stages. Its stages share one copy of the errors, so that `instanceof` holds between them. */
const EDITOR_FILES = {
  extension: 'src/extension.ts',
  listenerBundle: 'src/editor/listenerBundle.ts',
  runtimeBundle: 'src/editor/runtimeBundle.ts',
  errors: 'src/protocol/errors.ts',
};

const keepApart = {
  name: 'keep-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*(Bundle|errors)$/ }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, `${path}.ts`);
      const name = Object.keys(EDITOR_FILES).find((key) => resolve(EDITOR_FILES[key]) === file);
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

const editor = { ...node, entryPoints: EDITOR_FILES, plugins: [rareApart, keepApart] };

const ui = {
  ...inPage,
  outdir: 'dist/ui',
  loader: { '.ttf': 'file', '.svg': 'copy' },
  assetNames: '[name]',
  entryPoints: [
    { in: 'webview/main.tsx', out: 'webview' },
    { in: 'webview/styles/main.css', out: 'webview' },
    { in: 'media/tiller.svg', out: 'tiller' },
  ],
};

/** Tesseract comes in six builds of 3 MB. This one runs wherever Node 20 does. */
const OCR_CORE = resolve('node_modules/tesseract.js-core/tesseract-core-simd-lstm');

const oneOcrCore = {
  name: 'one-ocr-core',
  setup(bundler) {
    bundler.onResolve({ filter: /^tesseract\.js-core\// }, () => ({ path: `${OCR_CORE}.js` }));
  },
};

const ocr = {
  ...node,
  outdir: 'dist/ocr',
  entryPoints: { main: 'src/ocr/main.ts', worker: 'tesseract.js/src/worker-script/node/index.js' },
  // Only a Node without `fetch` would load it.
  external: ['node-fetch'],
  plugins: [oneOcrCore],
};

/** It is not minified, so that a person can read what they load into their own browser. */
const bridge = {
  ...inPage,
  minify: false,
  outdir: 'dist/bridge',
  loader: { '.html': 'copy', '.png': 'copy', '.css': 'copy' },
  entryNames: '[name]',
  entryPoints: ['worker.ts', 'popup.ts', 'popup.html', 'popup.css']
    .map((name) => `src/bridge/${name}`)
    .concat('media/icon.png'),
};

async function writeBridgeManifest() {
  const read = async (file) => JSON.parse(await readFile(file, 'utf8'));
  const [manifest, { version }] = await Promise.all([read('src/bridge/manifest.json'), read('package.json')]);
  await writeFile('dist/bridge/manifest.json', JSON.stringify({ ...manifest, version }, undefined, 2));
}

await rm('dist/cache', { recursive: true, force: true });
const results = await Promise.all([
  build({ ...node, entryPoints: { cli: 'src/cli.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...node, entryPoints: { cliBundle: 'src/cli/cliBundle.ts' } }),
  build({ ...node, entryPoints: RARE_FILES }),
  build({ ...inPage, entryPoints: { errands: 'src/page/errands/main.ts' } }),
  build({ ...inPage, entryPoints: { page: 'src/page/main.ts' }, globalName: 'tiller', footer: { js: 'tiller;' } }),
  build({
    ...node,
    entryPoints: { pdf: 'src/pdf/main.ts' },
    format: 'esm',
    supported: {},
    outExtension: { '.js': '.mjs' },
  }),
  // Given a window, turndown tries out its DOMParser, which a page with Trusted Types would report as a violation.
  build({
    ...inPage,
    entryPoints: { extract: 'src/page/extract/main.ts' },
    globalName: 'extract',
    define: { window: 'undefined' },
  }),
  build({ ...inPage, entryPoints: { element: 'src/page/element/main.ts' }, globalName: 'element' }),
  build({ ...inPage, entryPoints: { intent: 'src/page/intent/main.ts' }, globalName: 'intent' }),
  build({ ...inPage, entryPoints: { driver: 'src/page/driver/main.ts' }, globalName: 'driver' }),
  build({ ...inPage, entryPoints: { driverScript: 'src/page/driver/script.ts' }, globalName: 'driverScript' }),
  build({ ...inPage, entryPoints: { frameworks: 'src/page/frameworks/main.ts' } }),
  build({ ...node, entryPoints: { snippet: 'src/snippet/main.ts' } }),
  build(bridge),
  build(editor),
  build(ui),
  build(ocr),
]);
await writeBridgeManifest();
await cp('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });
await cp(`${OCR_CORE}.wasm`, `dist/ocr/${basename(OCR_CORE)}.wasm`);
await cp('node_modules/@tesseract.js-data/eng/4.0.0_best_int', 'dist/ocr', { recursive: true });
await writeLicenses(results, 'dist/THIRD_PARTY_LICENSES.txt');
