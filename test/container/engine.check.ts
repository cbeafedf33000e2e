// Runs the lines of docs/container.md. It needs a container engine, so `npm run test:container` runs it by itself.
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { linesThatStart, PROJECT } from '../docs/pages';
import { connectHttp } from '../support/mcpClient';

const PORT = 3210;
const ORIGIN = `http://127.0.0.1:${PORT}`;
/** For the image, its container, its volume and the compose project, so that the reader's own are left alone. */
const NAME = 'tiller-check';
const [BUILD, RUN, COMPOSE, ...UNTRIED] = linesThatStart(/docker /);

const place = { cwd: PROJECT, env: { ...process.env, COMPOSE_PROJECT_NAME: NAME }, maxBuffer: 2 ** 26 };
const sh = async (line: string) => (await promisify(exec)(line, place)).stdout.trim();
const renamed = (line: string) => line.replace(/(?<= )tiller\b/g, NAME);

/** Starts a line that goes on running, and waits until the Tiller in it answers. */
async function serve(line: string) {
  const child = spawn('sh', ['-c', line], { ...place, stdio: ['ignore', 'inherit', 'inherit'] });
  const exited = once(child, 'exit').then(([code]) => code);
  const isUp = async () => child.exitCode !== null || (await fetch(`${ORIGIN}/health`)).ok;
  await expect.poll(isUp, { timeout: 900_000, interval: 500 }).toBe(true);
  expect(child.exitCode).toBeNull();
  return { exited };
}

/** The page is written by a script, since a container reaches no server on this machine's loopback. */
async function useBrowser(token: string) {
  const agent = await connectHttp(ORIGIN, token);
  await agent.call('browser_navigate', { url: 'about:blank' });
  await agent.call('browser_evaluate', { expression: `void (document.body.innerHTML = '<h1>Contained 日本語</h1>')` });
  expect(await agent.call('browser_snapshot')).toContain('# Contained 日本語');
  expect(await agent.call('browser_capture', { ocr: true })).toContain('Screenshot of');
  return agent;
}

// The lines publish a fixed port, and whatever else answers there is not this test's to call.
beforeEach(async () => {
  const probe = createServer().listen(PORT, '127.0.0.1');
  await once(probe, 'listening');
  await once(probe.close(), 'close');
});

test('every documented line has a test here', () => {
  expect([BUILD, RUN, COMPOSE].map((line) => /docker (\w+)/.exec(line)[1])).toEqual(['build', 'run', 'compose']);
  expect(UNTRIED).toEqual([]);
});

test("the image builds, serves with Chromium's sandbox on, and keeps its data over a restart", async () => {
  await sh(renamed(BUILD));
  const run = renamed(RUN).replace('docker run', `$& --rm --name ${NAME}`);
  onTestFinished(() => sh(`docker rm --force ${NAME}; docker volume rm --force ${NAME}`));

  const first = await serve(run);
  await useBrowser(await sh(`docker exec ${NAME} printenv TILLER_TOKEN`));
  const commandLines = await sh(`docker exec ${NAME} sh -c 'cat /proc/[0-9]*/cmdline || true'`);
  expect(commandLines).toContain('--type=renderer');
  expect(commandLines).not.toContain('--no-sandbox');
  await sh(`docker exec ${NAME} node /app/health.mjs`);
  await sh(`docker stop ${NAME}`);
  expect(await first.exited).toBe(0);

  await serve(run);
  expect(await sh(`docker exec ${NAME} node /app/dist/cli.js audit verify`)).toMatch(/\b[1-9]\d* entries/);
});

test("the compose file serves, with its browsers on the Grid's nodes", async () => {
  const compose = `TILLER_TOKEN=unused ${/docker compose -f \S+/.exec(COMPOSE)[0]}`;
  onTestFinished(() => sh(`${compose} down --volumes`));
  await serve(COMPOSE);
  const inTiller = (command: string) => sh(`${compose} exec -T tiller ${command}`);
  const readStatus = `node -e "fetch(process.env.TILLER_GRID_URL + '/status').then((r) => r.text()).then(console.log)"`;
  const nodes = async () => JSON.parse(await inTiller(readStatus)).value.nodes;
  await expect.poll(nodes, { timeout: 120_000, interval: 2000 }).toHaveLength(2);

  await useBrowser(await inTiller('printenv TILLER_TOKEN'));
  const slots = (await nodes()).flatMap((node) => node.slots);
  expect([slots.length, slots.filter(({ session }) => session).length]).toEqual([8, 1]);
});
