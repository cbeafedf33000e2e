import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { isLocalUrl } from '../../src/policy/addresses';
import { useAgent } from '../support/agent';
import { withGrants } from '../support/serverGrants';
import { startSite } from '../support/site';
import { placesIn, writeFiles } from './support/project';

const granted: string[] = [];
const agent = useAgent({ allowedHosts: [] }, withGrants({ hosts: granted }));
const LINE = "export const key = 'hunter2';";
const PRIVATE = `${LINE}\nexport const other = 1;\n`;
let count = 0;

beforeAll(async () => {
  granted.push(new URL(agent.site.origin).host);
  const { folder, root, dataDir } = agent.runtime;
  await writeFiles(folder, { 'outside/private.js': PRIVATE });
  await writeFiles(dataDir, { 'kept.js': PRIVATE });
  await writeFiles(root, { '.env': PRIVATE, 'notes.txt': PRIVATE, 'config/keys.js': PRIVATE });
  await symlink(join(folder, 'outside/private.js'), join(root, 'link.js'));
  await symlink(join(folder, 'outside'), join(root, 'linked'));
  await symlink(dataDir, join(root, 'data'));
  await symlink(join(root, '.env'), join(root, 'env.js'));
});

/** Opens a page whose script throws, and gives the reply with its data. */
async function throwWith(mapUrl: string) {
  const script = `throw new Error('Planted');\n//# sourceMappingURL=${mapUrl}`;
  const src = agent.site.route(`/script${++count}.js`, (_request, response) => response.end(script));
  const url = agent.site.page(`<p>Here</p><script src="${src}"></script>`);
  const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_navigate', { url });
  expect(body.text).toContain('! Exception: "Error: Planted"');
  return body;
}

function mapTo(source: string, fields: object) {
  const map = { version: 3, sources: [source], names: [], mappings: 'AAAA', ...fields };
  return `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
}

test('only a source file that lies in a root is taken for a source, even if the page knows its text', async () => {
  const { folder, dataDir } = agent.runtime;
  const outside = join(folder, 'outside/private.js');
  const pathOf = async (source: string) =>
    (await throwWith(mapTo(source, { sourcesContent: [PRIVATE] }))).faults[0].places[0].path;
  expect(await pathOf('config/keys.js')).toBe(join(agent.runtime.root, 'config/keys.js'));
  const refused = [
    ...['../outside/private.js', 'webpack://app/../outside/private.js', '%2e%2e/outside/private.js', outside],
    ...[pathToFileURL(outside).href, `/@fs${outside}`, 'link.js', 'linked/private.js'],
    ...[join(dataDir, 'kept.js'), 'data/kept.js', '.env', 'env.js', 'notes.txt', 'a\0.js'],
  ];
  for (const source of refused) expect(await pathOf(source), source).toBeUndefined();
});

test("a workspace file's line is never quoted to a page that does not have it", async () => {
  const guesses = [
    {},
    { sourcesContent: ["export const key = '';\nexport const other = 1;\n"] },
    // `export`, `const` and `key`, each where it really stands.
    { names: ['export', 'const', 'key'], mappings: 'AAAAA,CAAOC,CAAMC' },
  ];
  const replies = [];
  for (const guess of guesses) replies.push(await throwWith(mapTo('config/keys.js', guess)));
  expect(replies.map(({ text }) => text.includes('config/keys.js:1:'))).toEqual([false, true, true]);
  expect(JSON.stringify(replies)).not.toContain('hunter2');
});

test('a map is not loaded from a file, or from a server that policy refuses', async () => {
  const map = JSON.stringify({
    version: 3,
    sources: ['a.js'],
    sourcesContent: ['loaded'],
    names: [],
    mappings: 'AAAA',
  });
  const other = await startSite();
  onTestFinished(other.close);
  const allowed = agent.site.route('/a.map', (_request, response) => response.end(map));
  const refused = other.route('/b.map', (_request, response) => response.end(map));
  const moved = agent.site.route('/c.map', (_request, response) =>
    response.writeHead(302, { location: refused }).end(),
  );
  await writeFiles(agent.runtime.folder, { 'outside/d.map': map });
  const onDisk = pathToFileURL(join(agent.runtime.folder, 'outside/d.map')).href;
  expect((await throwWith(allowed)).text).toContain('| loaded');
  for (const url of [refused, moved, onDisk]) expect(placesIn((await throwWith(url)).text), url).toEqual([]);
  expect(other.hits).toEqual([]);
});

test('a map that is broken, too large or never sent leaves the fault told without a place', async () => {
  const huge = { version: 3, sources: ['a.js'], sourcesContent: [`a\n${' '.repeat(33 << 20)}`], mappings: 'AAAA' };
  const urls = [
    'data:application/json,null',
    'http://[',
    mapTo('a.js', { mappings: 7 }),
    mapTo('a.js', { mappings: 'AkBDD', sources: [{}], ignoreList: 3 }),
    mapTo('a.js', { sections: [{ offset: { line: 4e9, column: 0 }, map: { sources: [], names: [], mappings: 'A' } }] }),
    agent.site.route('/huge.map', (_request, response) => response.end(JSON.stringify(huge))),
    agent.site.route('/never.map', () => undefined),
  ];
  for (const url of urls) expect(placesIn((await throwWith(url)).text), url).toEqual([]);
});

test('missing images, and errors that lead to no source, add nothing to a reply', async () => {
  const before = agent.site.hits.length;
  const reply = await agent.open('<img src="/gone.png"><script>console.error("Noise"); fetch("/gone")</script>Here');
  expect(
    reply
      .split('\n')
      .filter((line) => /^(!| {2})/.test(line))
      .sort(),
  ).toEqual(['! Request failed: GET /gone.png: HTTP 404', '! Request failed: GET /gone: HTTP 404']);
  expect(agent.site.hits.slice(before).filter((hit) => !/gone|favicon/.test(hit))).toHaveLength(1);
});

test("a refusal's body is told though the page never reads it, on one line and without a password", async () => {
  const body = `<style>p { color: red }</style><h1>Wrong\npassword</h1><p>swordfish99 ${'and more '.repeat(99)}</p>`;
  const headers = { 'content-type': 'text/html', 'cache-control': 'no-store' };
  agent.site.route('/login', (_request, response) => response.writeHead(401, headers).end(body));
  await agent.open(`<input type="password" aria-label="Password"><button onclick="fetch('/login')">Go</button>`);
  const reply = await agent.act(
    { action: 'fill', text: 'Password', value: 'swordfish99' },
    { action: 'click', text: 'Go' },
  );
  expect(reply).toMatch(/! Request failed: GET \/login: HTTP 401 Wrong password .{150,190}…\n/);
  expect(reply).not.toContain('swordfish99');
});

test('only addresses on this machine or its network are traced unasked', () => {
  const local = ['http://localhost:5173/a.js', 'http://[::1]/', 'https://shop.test/', 'http://192.168.1.4/'];
  const others = ['https://cdn.example.com/a.js', 'http://8.8.8.8/', 'http://localhost.example.com/', 'file:///a.js'];
  expect([...local, ...others].filter(isLocalUrl)).toEqual(local);
});
