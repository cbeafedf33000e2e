import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, transform, type BuildOptions } from 'esbuild';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { pageText, useAgent } from '../support/agent';
import { startTestRuntime } from '../support/runtime';
import { editFile, placesIn, serveFolder, writeFiles } from './support/project';

const agent = useAgent();
const root = () => agent.runtime.root;
const click = (text = 'Go') => agent.act({ action: 'click', text });

const PAGE = '<!doctype html><button>Go</button><script src="/main.js"></script>';
const STOCK = `// What is left.\n\nexport function take(shelf) {\n  const left = shelf.count - 1;\n  if (left < 0) throw new RangeError('Sold out');\n  return left;\n}\n`;
const MAIN = `import { take } from './stock.js';\n\nwindow.take = take;\ndocument.querySelector('button').onclick = () => {\n  document.title = take({ count: 0 });\n};\n`;
const THROW = "| if (left < 0) throw new RangeError('Sold out');";
const THROWN_AT = `at web/src/stock.js:5 ${THROW}`;
const CALLED_FROM = 'from web/src/main.js:5 | document.title = take({ count: 0 });';

beforeEach(async () => {
  await rm(root(), { recursive: true, force: true });
  await writeFiles(root(), {
    'web/src/stock.js': STOCK,
    'web/src/main.js': MAIN,
    'web/dist/index.html': PAGE,
    // The same name where a guess would look first.
    'src/stock.js': 'export const stock = [];\n'.repeat(9),
  });
});

async function visit(folder = 'web/dist', hidden?: RegExp) {
  const server = await serveFolder(join(root(), folder), hidden);
  onTestFinished(server.close);
  return { ...server, reply: await agent.call('browser_navigate', { url: server.url }) };
}

function bundle(options: BuildOptions) {
  const absWorkingDir = join(root(), 'web');
  return build({ absWorkingDir, entryPoints: ['src/main.js'], outdir: 'dist', bundle: true, minify: true, ...options });
}

describe('esbuild', () => {
  test.each<[string, BuildOptions]>([
    ['a linked map', { sourcemap: true }],
    ['an inline map', { sourcemap: 'inline' }],
    ['a map that the script does not name', { sourcemap: 'external' }],
    ['a sourceRoot', { sourcemap: true, sourceRoot: 'https://code.example/repo/v2/' }],
    ['a map without its sources', { sourcemap: true, sourcesContent: false }],
  ])('%s', async (_name, options) => {
    await bundle(options);
    await visit();
    expect(placesIn(await click())).toEqual([THROWN_AT, CALLED_FROM]);
  });

  test('a map is fetched once, and only after a fault', async () => {
    await bundle({ sourcemap: true });
    const { hits } = await visit();
    expect(hits).not.toContain('/main.js.map');
    await click();
    await click();
    expect(hits.filter((hit) => hit === '/main.js.map')).toHaveLength(1);
  });

  test('a map that is not served is read from beside the build', async () => {
    await bundle({ sourcemap: true });
    await visit('web/dist', /\.map$/);
    expect(placesIn(await click())[0]).toBe(THROWN_AT);
  });

  test("a later build's map is not applied to the script that the page runs", async () => {
    await bundle({ sourcemap: true });
    await visit();
    await editFile(join(root(), 'web/src/stock.js'), (text) => `console.info('A new first line');\n${text}`);
    await bundle({ sourcemap: true });
    expect(placesIn(await click())).toEqual(['at /main.js:1 (not mapped: rebuilt since the page loaded, so reload)']);
  });

  test('a map without its sources is not applied to an edited file', async () => {
    await bundle({ sourcemap: true, sourcesContent: false });
    await editFile(join(root(), 'web/src/stock.js'), (text) => `// A new first line\n${text}`);
    await visit();
    const reply = await click();
    expect(reply).toContain('RangeError: Sold out');
    expect(reply).not.toContain('web/src/stock.js');
  });

  test('a source that is not in the workspace is named as the map names it', async () => {
    await bundle({ sourcemap: true });
    await rm(join(root(), 'web/src'), { recursive: true });
    await visit();
    expect(placesIn(await click())[0]).toBe(`at src/stock.js:5 (not in the workspace) ${THROW}`);
  });

  test("a request that a library sends after a chain of promises leads to the library's caller", async () => {
    const client = `const send = (url) => new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.onloadend = () => reject(new Error('Failed with status code ' + request.status));
      request.open('POST', url);
      request.send();
    });
    export const post = async (url) => { await 0; return Promise.resolve(url).then((same) => same).then(send); };`;
    const main = `import { post } from 'client';\n\n// Sends the order.\ndocument.querySelector('button').onclick = async () => {\n  await post('/api');\n};\n`;
    await writeFiles(root(), { 'web/src/main.js': main, 'web/node_modules/client/index.js': client });
    await bundle({ sourcemap: true });
    await visit();
    const reply = await click();
    expect(reply).toContain('! Request failed: POST /api: HTTP 422 {"error":"no stock"}\n  at web/src/main.js:5:');
    expect(reply).toMatch(/! Exception: .*status code 422"\n {2}at web\/src\/main\.js:5:/);
  });
});

describe('webpack', () => {
  test.each([
    ['production', 'source-map'],
    ['development', 'eval-source-map'],
    ['development', 'eval-cheap-module-source-map'],
    ['development', 'eval'],
  ] as const)('%s with %s', async (mode, devtool) => {
    const context = join(root(), 'web');
    const output = { path: join(context, 'dist') };
    await promisify(webpack)([{ mode, devtool, context, entry: './src/main.js', output }]);
    await visit();
    expect(placesIn(await click())).toEqual([THROWN_AT, CALLED_FROM]);
  });
});

describe('maps by other means', () => {
  const SOURCE = `const why: string = 'Boxed';\n\ndocument.querySelector('button')!.onclick = () => {\n  throw new Error(why);\n};\n`;
  const compile = async () => {
    await writeFiles(root(), { 'lib/box.ts': SOURCE });
    return transform(SOURCE, { loader: 'ts', minify: true, sourcemap: 'external', sourcefile: 'lib/box.ts' });
  };
  const serve = (path: string, text: string, headers = {}) =>
    agent.site.route(path, (_request, response) => response.writeHead(200, headers).end(text));
  const BOXED = ['at lib/box.ts:4 | throw new Error(why);'];

  test('the SourceMap header, and an index map', async () => {
    const { code, map } = await compile();
    const sections = [{ offset: { line: 2, column: 0 }, map: JSON.parse(map) }];
    serve('/box.map', `)]}'\n${JSON.stringify({ version: 3, sections })}`);
    await agent.open(
      `<button>Go</button><script src="${serve('/box.js', `\n\n${code}`, { sourcemap: 'box.map' })}"></script>`,
    );
    expect(placesIn(await click())).toEqual(BOXED);
  });

  test('an inline script with a map of its own', async () => {
    const { code, map } = await compile();
    const comment = `//# sourceMappingURL=data:application/json,${encodeURIComponent(map)}`;
    await agent.open(`<button>Go</button>\n\n<script>${code}${comment}</script>`);
    expect(placesIn(await click())).toEqual(BOXED);
    // The debugger was on to ask for that script, and has to be off again.
    expect(pageText(await agent.call('browser_evaluate', { expression: 'debugger; 6 * 7' }))).toBe('42');
  });

  test("the bundler's own code is not taken for the start of the file after it", async () => {
    await writeFiles(root(), { 'lib/next.js': 'window.next = 1;' });
    const glue = `document.querySelector('button').onclick = () => null.glue;`;
    const sections = [
      { offset: { line: 0, column: 0 }, map: { version: 3, sources: [], names: [], mappings: 'A' } },
      {
        offset: { line: 0, column: glue.length },
        map: {
          version: 3,
          sources: ['lib/next.js'],
          sourcesContent: ['window.next = 1;'],
          names: [],
          mappings: 'AAAA',
        },
      },
    ];
    serve('/glued.map', JSON.stringify({ version: 3, sections }));
    const script = serve('/glued.js', `${glue}window.next = 1;\n//# sourceMappingURL=glued.map`);
    await agent.open(`<button>Go</button><script src="${script}"></script>`);
    const reply = await click();
    expect(reply).toContain("(reading 'glue')");
    expect(placesIn(reply)).toEqual([]);
  });

  test('what the map lists as ignored is folded', async () => {
    const { code, map } = await compile();
    serve('/ignored.map', JSON.stringify({ ...JSON.parse(map), ignoreList: [0] }));
    const script = serve('/ignored.js', `${code}//# sourceMappingURL=ignored.map`);
    await agent.open(`<button>Go</button><script src="${script}"></script>`);
    const reply = await click();
    expect(reply).toContain('Error: Boxed');
    expect(placesIn(reply)).toEqual([]);
  });
});

describe('without a map', () => {
  test('plain modules', async () => {
    await writeFiles(root(), { 'web/src/index.html': PAGE.replace('<script', '<script type="module"') });
    await visit('web/src');
    expect(placesIn(await click())).toEqual([THROWN_AT, CALLED_FROM]);
  });

  test('a navigation tells of inline scripts: a syntax error, a rejection and a logged error', async () => {
    const lines = [
      '<!doctype html><h1>Plain</h1>',
      '<script>let let = 1;</script>',
      '<script>',
      "  Promise.reject(new Error('Nobody waits'));",
      "  const made = new Error('Logged');",
      "  console.error('It failed', made);",
      '</script>',
    ];
    await writeFiles(root(), { 'site/index.html': lines.join('\r\n') });
    const { reply } = await visit('site');
    expect(reply).toContain('! Console error: "It failed Error: Logged"');
    expect(placesIn(reply)).toEqual([2, 4, 5].map((line) => `at site/index.html:${line} | ${lines[line - 1].trim()}`));
  });

  test("a built page's inline script leads to the page that it was built from", async () => {
    const page = `<!doctype html>\n<h1>Built</h1>\n<p>From a source</p>\n<script>missing();</script>\n`;
    await writeFiles(root(), {
      'web/index.html': page,
      'web/dist/index.html': page.replace('\n', '\n<meta name="built">\n'),
    });
    expect(placesIn((await visit()).reply)).toEqual(['at web/index.html:4 | <script>missing();</script>']);
  });

  test('identical files are not told apart in silence', async () => {
    await writeFiles(root(), { 'one/index.html': PAGE, 'one/main.js': "throw new Error('Which');\n" });
    await cp(join(root(), 'one'), join(root(), 'two'), { recursive: true });
    expect((await visit('two')).reply).toContain('/main.js:1:7 (or an identical file elsewhere in the workspace)');
  });

  test("with several roots a file is led by its root's name", async () => {
    const runtime = await startTestRuntime({}, { roots: () => [join(root(), 'src'), join(root(), 'web')] });
    const server = await serveFolder(join(root(), 'web/src'));
    onTestFinished(() => runtime.close().finally(server.close));
    await writeFiles(root(), { 'web/src/index.html': PAGE.replace('<script', '<script type="module"') });
    await runtime.rest('POST', '/v1/tools/browser_navigate', { url: server.url });
    const { body } = await runtime.rest('POST', '/v1/tools/browser_act', { steps: [{ action: 'click', text: 'Go' }] });
    expect(placesIn(body.text)[0]).toBe(THROWN_AT);
  });
});
