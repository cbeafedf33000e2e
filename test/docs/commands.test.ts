import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runtimeSetUp } from '../support/runtime';
import { startServe } from '../support/served';
import { startSite } from '../support/site';
import { CLI, cliEnv } from '../support/tillerProcess';
import { PLAIN_LINES, read, requireLoopback } from './pages';

const HOME = `<title>Home</title><h1>Signed in</h1><p>Cancel an asyncio task with a timeout, by the retry policy.</p>
  <table><tr><th>Name<tr><td>Tea</table>`;
const LOGIN = `<input type=password aria-label=Password>
  <button onclick="history.pushState(0, '', '/users/1'); document.body.append('Welcome')">Log in</button>`;

let place: Awaited<ReturnType<typeof runtimeSetUp>>;
let site: Awaited<ReturnType<typeof startSite>>;
let tiller: Awaited<ReturnType<typeof startServe>>;
let env: NodeJS.ProcessEnv;

const onLoopback = (text: string) =>
  text
    .replace(/(https:\/\/)?(?<![.@])example\.com|localhost:5173/g, new URL(site.origin).host)
    .replaceAll('http://127.0.0.1:3210', tiller.origin);

beforeAll(async () => {
  [place, site] = await Promise.all([runtimeSetUp(), startSite()]);
  const serve = (path: string, type: string, body: string) =>
    site.route(path, (_request, response) => response.writeHead(200, { 'content-type': type }).end(body));
  for (const path of ['/', '/account', '/docs/', '/docs/client']) serve(path, 'text/html', HOME);
  serve('/login', 'text/html', LOGIN);
  serve('/search', 'application/json', JSON.stringify({ results: [{ url: site.origin, title: 'Home', content: '' }] }));

  const bin = join(place.folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'tiller'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  const options = { TILLER_ALLOWED_HOSTS: '127.0.0.1', TILLER_SEARXNG_URL: site.origin };
  tiller = await startServe(['--proxy'], { dataDir: place.dataDir, cwd: place.root, env: options });
  env = { ...cliEnv(place.dataDir), ...options, TOKEN: tiller.token, PATH: bin + delimiter + process.env.PATH };
  const [, run] = /```json\n(\{\n {2}"format": "tiller-run"[^]*?)```/.exec(read('docs/recording.md'));
  writeFileSync(join(place.root, 'login.tiller.json'), onLoopback(run));
});

afterAll(async () => {
  await tiller.close().finally(place.remove);
  site.close();
});

test.each(PLAIN_LINES)('%s succeeds', async (line) => {
  const command = requireLoopback(onLoopback(line)).replace(/^curl /, 'curl --fail --silent --show-error ');
  await expect(promisify(execFile)('sh', ['-c', command], { cwd: place.root, env })).resolves.toBeDefined();
});
