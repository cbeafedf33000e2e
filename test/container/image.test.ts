import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, readdir, readFile, readlink, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { connectHttp } from '../support/mcpClient';
import { startSite } from '../support/site';
import { folderForUnprivileged, UNPRIVILEGED } from '../support/unprivileged';

const PROJECT = join(import.meta.dirname, '../..');
const TOKEN = 'a-token-of-enough-length';

async function descendantsOf(pid: number | string): Promise<string[]> {
  const tasks = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(
    tasks.map((task) => readFile(`/proc/${pid}/task/${task}/children`, 'utf8').catch(() => '')),
  );
  const children = lists.join(' ').split(' ').filter(Boolean);
  return [...children, ...(await Promise.all(children.map(descendantsOf))).flat()];
}

test("the image's files and command serve as an ordinary user, under its seccomp profile, with the sandbox on", async () => {
  const [dockerfile, root, site] = await Promise.all([
    readFile(join(PROJECT, 'Dockerfile'), 'utf8'),
    folderForUnprivileged('data', 'tmp', 'workspace'),
    startSite(),
  ]);
  onTestFinished(() => rm(root, { recursive: true, force: true }).then(site.close));
  const inRoot = (text: string) => (text.startsWith('/') ? root + text : text);
  const commandOf = (line: RegExp): string[] => JSON.parse(line.exec(dockerfile)![1]).map(inRoot);
  for (const [, from, to] of dockerfile.matchAll(/^COPY --from=build \/source\/(\S+) (\S+)$/gm)) {
    await cp(join(PROJECT, from), inRoot(to), { recursive: true, dereference: true });
  }
  for (const file of ['container/seccomp.json', 'test/container/confine.py']) {
    await cp(join(PROJECT, file), join(root, file));
  }
  const variables = /^ENV (.*)$/m
    .exec(dockerfile)![1]
    .split(' ')
    .map((pair) => pair.split('=').map(inRoot));
  const local = { TILLER_HOST: '127.0.0.1', TILLER_PORT: '0', TILLER_ALLOWED_HOSTS: '127.0.0.1', TILLER_TOKEN: TOKEN };
  const env = { PATH: process.env.PATH, TMPDIR: join(root, 'tmp'), ...Object.fromEntries(variables), ...local };
  const command = [...commandOf(/^ENTRYPOINT (.*)$/m), ...commandOf(/^CMD (.*)$/m)];
  const confined = [join(root, 'test/container/confine.py'), join(root, 'container/seccomp.json'), ...command];
  const child = spawn('/usr/bin/python3', confined, {
    ...UNPRIVILEGED,
    env,
    cwd: join(root, 'workspace'),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill());
  const { origin, port } = new URL(String(await once(child.stdout, 'data')).split('\n')[0]);

  const [program, ...args] = commandOf(/^HEALTHCHECK .* CMD (.*)$/m);
  const checkHealth = () => promisify(execFile)(program, args, { env: { ...env, TILLER_PORT: port } });
  await checkHealth();
  const agent = await connectHttp(origin, TOKEN);
  expect(await agent.call('browser_navigate', { url: site.page('<h1>Contained</h1>') })).toContain('# Contained');
  await agent.call('browser_emulate', { device: 'iPhone 15' });
  expect(await agent.call('browser_capture', { ocr: true })).toContain('Screenshot');

  const processes = await descendantsOf(child.pid!);
  const lines = await Promise.all(processes.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
  expect(lines.join()).not.toContain('--no-sandbox');
  const renderer = processes[lines.findIndex((line) => line.includes('--type=renderer'))];
  expect(await readFile(`/proc/${renderer}/status`, 'utf8')).toMatch(
    /NSpid:\s+\d+\s+\d+[^]*Seccomp_filters:\s+([2-9])/,
  );
  expect(await readlink(`/proc/${child.pid}/exe`)).toContain('tini');

  child.kill('SIGTERM');
  expect((await once(child, 'exit'))[0]).toBe(0);
  expect(await readdir(join(root, 'data/sessions'))).toEqual([]);
  await expect(checkHealth()).rejects.toThrow();
});
