import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { placeOfScript, placesOfStack } from '../../src/locate/scriptPlaces';
import { placeOfStyle } from '../../src/locate/stylePlaces';
import { formatPlace, isOwnPlace } from '../../src/protocol/sourcePlace';
import { useAgent } from '../support/agent';
import { editFile, placesIn, writeFiles } from './support/project';
import { BUGS, serveWithVite, startShop } from './support/shop';

const agent = useAgent();
const click = (text: string) => agent.act({ action: 'click', text });
const inspect = (input: Record<string, unknown>) => agent.call('browser_inspect', input);
const tab = () => agent.runtime.sessions.all[0].tabs[0];
const THROWN = '| const share = coupon.percent / 100;';

async function visit(url: string, button = 'Apply coupon') {
  await agent.call('browser_navigate', { url });
  await agent.act({ action: 'wait', value: button });
}

describe.each(['dev', 'build'] as const)('the React shop as a Vite %s', (mode) => {
  let shop: Awaited<ReturnType<typeof startShop>>;
  beforeAll(async () => {
    shop = await startShop(agent.runtime.root, mode);
    await visit(shop.url);
  });
  afterAll(async () => {
    await shop.close();
    await rm(shop.folder, { recursive: true });
  });

  test('the click that throws names the line and its caller', async () => {
    const reply = await click('Apply coupon');
    expect(reply).toContain('! Exception: "TypeError: Cannot read properties of undefined');
    expect(placesIn(reply)).toEqual([
      `at ${BUGS.thrown} ${THROWN}`,
      expect.stringContaining(`from ${BUGS.thrownFrom} | setNote(`),
    ]);
  });

  test('the click whose request fails gives the status, the body and who sent it', async () => {
    const reply = await click('Check out');
    expect(reply).toContain('! Request failed: POST /api/orders: HTTP 422 {"error":"items is required"}\n');
    expect(placesIn(reply)).toEqual([
      expect.stringContaining(`at ${BUGS.request} | return fetch(`),
      expect.stringContaining(`from ${BUGS.requestFrom} | const reply = await post(`),
    ]);
  });

  test('the logs show the same lines, with library frames folded', async () => {
    const messages = await inspect({ kind: 'console', find: 'percent' });
    const [, id] = [...messages.matchAll(/^(\d+) exception: .*\(src\/pricing\.js:5:\d+\)/gm)].at(-1)!;
    const message = await inspect({ kind: 'console', id: Number(id) });
    expect(placesIn(message)[0]).toContain(`${BUGS.thrown} ${THROWN}`);
    expect(message).toMatch(/\(\d+ library frames\)/);
    expect(message).not.toMatch(/react-dom|assets/);

    const requests = await inspect({ kind: 'network', status: '422' });
    const [, requestId] = [...requests.matchAll(/^(\d+) POST .* at src\/api\.js:4:\d+$/gm)].at(-1)!;
    expect(await inspect({ kind: 'request', id: Number(requestId) })).toContain(`${BUGS.requestFrom}:`);
  });

  test('a stack and a bare script id lead to the workspace', async () => {
    await click('Apply coupon');
    const { stack } = tab()
      .console.entries.after(0)
      .findLast(({ source }) => source === 'exception')!;
    const own = (await placesOfStack(tab(), stack)).filter(isOwnPlace).map(formatPlace);
    expect(own.slice(0, 2)).toEqual([
      expect.stringMatching(`^${BUGS.thrown}:\\d+ \\| const share = coupon.percent / 100;$`),
      expect.stringContaining(`${BUGS.thrownFrom}:`),
    ]);
    expect(formatPlace(await placeOfScript(tab(), { ...stack[0]!, url: undefined }))).toBe(own[0]);
  });

  test('a declaration and a selector lead to the style sheet', async () => {
    const { cdp } = tab();
    const headers: Protocol.CSS.CSSStyleSheetHeader[] = [];
    cdp.on('CSS.styleSheetAdded', ({ header }) => headers.push(header));
    const { root } = await cdp.send('DOM.getDocument', {});
    await cdp.send('CSS.enable');
    const { nodeId } = await cdp.send('DOM.querySelector', { nodeId: root.nodeId, selector: '.banner' });
    const { rule } = (await cdp.send('CSS.getMatchedStylesForNode', { nodeId })).matchedCSSRules!.at(-1)!;
    const header = headers.find(({ styleSheetId }) => styleSheetId === rule.styleSheetId)!;
    const placeOf = async ({ startLine: line, startColumn: column }: Protocol.CSS.SourceRange) =>
      formatPlace(await placeOfStyle(tab(), header, { line, column }));
    const declaration = rule.style.cssProperties.find(({ name }) => name === 'min-width')!;
    const how = mode === 'build' ? ' (by search)' : '';
    expect(await placeOf(declaration.range!)).toBe(`${BUGS.overflow}:3${how} | min-width: 600px;`);
    expect(await placeOf(rule.selectorList.selectors[0]!.range!)).toBe(`${BUGS.overflowRule}:1${how} | .banner {`);
    await cdp.send('CSS.disable');
  });

  test('a file edited since gives the line where the code is now, and says so', async () => {
    const file = join(shop.folder, 'src/pricing.js');
    await editFile(file, (text) => `// One\n// Two\n${text}`);
    // The dev server updates the page in place, so that nothing is stale.
    const remark = mode === 'dev' ? '' : '(the page runs an older version of this file) ';
    const thrownAt = async () => placesIn(await click('Apply coupon'))[0];
    await expect.poll(thrownAt).toBe(`at src/pricing.js:7 ${remark}${THROWN}`);
    if (mode === 'dev') return expect(await inspect({ kind: 'network' })).toMatch(/pricing\.js\?t=\d+/);
    await editFile(file, (text) => text.replace('coupon.percent', 'coupon?.percent'));
    expect(await thrownAt()).toBe(
      `at src/pricing.js:7 (near here: the file differs from what the page runs) ${THROWN}`,
    );
  });
});

test('programs get the places as data', async () => {
  const shop = await startShop(join(agent.runtime.root, 'data'), 'dev');
  onTestFinished(shop.close);
  const rest = async (tool: string, input: object) =>
    (await agent.runtime.rest('POST', `/v1/tools/${tool}`, input)).body;
  await rest('browser_navigate', { url: shop.url });
  const steps = [
    { action: 'wait', value: 'Check out' },
    { action: 'click', text: 'Check out' },
  ];
  const { events, faults } = await rest('browser_act', { steps });
  expect(events).toEqual(['Request failed: POST /api/orders: HTTP 422']);
  const place = { file: 'data/src/api.js', path: join(shop.folder, 'src/api.js'), line: 4, column: 10, name: 'post' };
  const fault = { kind: 'failedRequest', status: 422, body: '{"error":"items is required"}' };
  expect(faults).toMatchObject([fault]);
  expect(faults[0].places.slice(0, 2)).toMatchObject([place, { file: 'data/src/Cart.jsx', name: 'checkOut' }]);
});

test('a monorepo: a base path, a package outside the project, and two apps with files of one name', async () => {
  const app = (name: string) => ({
    [`apps/${name}/index.html`]: '<button>Go</button><script type="module" src="/src/main.ts"></script>',
    [`apps/${name}/src/main.ts`]: `import { run } from './run';\n\nconsole.info('${name}');\ndocument.querySelector('button')!.onclick = () => run(${name.length});\n`,
    [`apps/${name}/src/run.ts`]: `import { check } from '../../../packages/check';\n\nexport function run(count: number) {\n  check(count);\n}\n`,
  });
  const check = `interface Unused {\n  a: 1;\n}\n\nexport function check(count: number) {\n  throw new Error('Too few: ' + count);\n}\n`;
  const repo = join(agent.runtime.root, 'repo');
  await writeFiles(repo, { ...app('admin'), ...app('store'), 'packages/check.ts': check });
  const server = await serveWithVite(join(repo, 'apps/store'), 'dev', {
    base: '/shop/',
    server: { fs: { allow: [repo] } },
  });
  onTestFinished(server.close);
  await visit(server.url, 'Go');
  expect(placesIn(await click('Go'))).toEqual([
    "at repo/packages/check.ts:6 | throw new Error('Too few: ' + count);",
    'from repo/apps/store/src/run.ts:4 | check(count);',
  ]);
  expect(await inspect({ kind: 'network' })).toContain('/shop/@fs/');
});

test('plain files and the page itself keep their positions, though Vite adds to them, after a reload too', async () => {
  const folder = join(agent.runtime.root, 'plain');
  const first = 'window.fail = () => import.meta.env.NONE.deep;';
  const button = '<button onclick="fail()">Go</button>';
  const page = `<html>\n<head>\n<title>Plain</title>\n</head>\n<body>\n${button}\n<script type="module" src="/a.js"></script>`;
  await writeFiles(folder, { 'index.html': page, 'a.js': `${first}\nimport.meta.hot?.accept();\n` });
  const server = await serveWithVite(folder, 'dev');
  onTestFinished(server.close);
  for (let loads = 0; loads < 2; loads++) {
    await visit(server.url, 'Go');
    const reply = await click('Go');
    expect(reply).toContain(`at plain/a.js:1:${first.indexOf('deep') + 1} | ${first}`);
    expect(placesIn(reply)[1]).toBe(`from plain/index.html:6 | ${button}`);
  }
  // The page that threw has gone, and its script had come as "not modified".
  await agent.call('browser_navigate', { url: 'about:blank' });
  expect(await inspect({ kind: 'console', find: "'deep'" })).toMatch(/\(plain\/a\.js:1:\d+\) ×2/);
});

test('a module written in the page leads to its line there', async () => {
  const folder = join(agent.runtime.root, 'inline');
  const lines = [
    '<title>Inline</title>',
    '<button>Go</button>',
    '<script type="module">',
    "  document.querySelector('button').onclick = () => {",
    '    missing();',
    '  };',
    '</script>',
  ];
  await writeFiles(folder, { 'index.html': lines.join('\n') });
  const server = await serveWithVite(folder, 'dev');
  onTestFinished(server.close);
  await visit(server.url, 'Go');
  expect(placesIn(await click('Go'))).toEqual(['at inline/index.html:5 | missing();']);
});
