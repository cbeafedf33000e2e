import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/store/processes';
import { issueToken } from '../../src/store/issuedTokens';
import { readRecords } from '../../src/store/readRecords';
import { pageText, useAgent } from '../support/agent';
import { connectHttp } from '../support/mcpClient';
import { startTestRuntime } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';

const agent = useAgent({ allowExecute: true });
const execute = async (code: string, more = {}) => pageText(await agent.call('browser_execute', { code, ...more }));

test("a snippet has the agent's page, logs, returns its last value, and keeps its state", async () => {
  await agent.open('<title>Moorings</title><button onclick="this.append(\'!\')">Book</button>');
  expect(await execute(`console.log('Title:', await page.title()); state.count = 1; ({ a: [1] })`)).toBe(
    'Title: Moorings\n{ a: [ 1 ] }',
  );
  expect(await execute(`await page.getByRole('button').click(); return ++state.count`)).toBe('2');
  expect(await agent.snapshot()).toContain('Book!');
});

test('its helpers open, list, read and picture pages', async () => {
  const code = `const other = await newPage(); await other.goto('${agent.site.page('<h1>Second</h1>')}');
    console.log(pages().length, context === page.context(), (await snapshot({ page: other })).includes('# Second'));
    await screenshot({ page: other }); await other.close()`;
  const { content } = await agent.result('browser_execute', { code });
  expect(content).toMatchObject([{ text: expect.stringContaining('2 true true') }, { type: 'image' }]);
});

test('an error keeps the state, and so does a promise that was not awaited', async () => {
  await expect(execute(`console.log('Before'); null.x`)).rejects.toThrow(/^script_error: [^]*Before\nTypeError/);
  await expect(execute('let (')).rejects.toThrow(/^script_error/);
  await execute(`void Promise.reject(new Error('Stray')); await page.title()`);
  await execute(`setTimeout(() => null.x); await (await import('node:timers/promises')).setTimeout(20)`);
  expect(await execute('state.count')).toBe('2');
});

test('a dialog is dismissed within a snippet, and left to the agent between them', async () => {
  await agent.open(`<button onclick="this.append(confirm('Sure?'))">Ask</button>`);
  expect(await execute(`await page.getByText('Ask').click(); page.getByRole('button').innerText()`)).toBe('Askfalse');
  expect(await agent.act({ action: 'click', text: 'Askfalse' })).toContain('Dialog (confirm)');
  expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('Askfalsetrue');
});

test('it goes through the hub, so the rules and the audit log hold', async () => {
  await expect(execute(`await page.goto('file:///notes.txt')`)).rejects.toThrow('blocked_by_policy');
  expect(await readFile(join(agent.runtime.dataDir, 'audit.ndjson'), 'utf8')).toMatch(
    /"event":"cdp".*"caller":"test client"/,
  );
});

test('an endless loop or a crash costs one call', async () => {
  const pid = Number(await execute('process.pid'));
  await expect(execute('console.log("Going in"); for (;;);', { timeoutMs: 1500 })).rejects.toThrow(
    /^timeout: .*state is empty[^]*Going in/,
  );
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect(execute('process.abort()')).rejects.toThrow(/^script_error: .*SIGABRT/);
  expect(await execute(`[state, await page.getByRole('button').innerText()]`)).toBe("[ {}, 'Askfalsetrue' ]");
});

test('a timeoutMs that no timer can hold does not end the snippet', async () => {
  expect(await execute('await page.waitForTimeout(20); 7', { timeoutMs: 2 ** 31 })).toBe('7');
});

test('a stop ends the process', async () => {
  const pid = Number(await execute('process.pid'));
  await agent.runtime.killSwitch.stop({ caller: 'test' });
  await expect.poll(() => isRunning(pid)).toBe(false);
  await agent.runtime.killSwitch.resume({ caller: 'test' });
});

test('it needs its own scope, and without the option it is neither listed nor run', async () => {
  const token = await issueToken(agent.runtime.dataDir, { name: 'able', scopes: ['read', 'act', 'evaluate', 'cdp'] });
  const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_execute', { code: '1' }, token);
  expect(body.error.message).toContain('needs the scope "execute"');

  const plain = await startTestRuntime();
  const owner = await connectHttp(plain.origin, plain.ownerToken);
  onTestFinished(() => owner.close().then(plain.close));
  expect(JSON.stringify(await owner.client.listTools())).not.toContain('browser_execute');
  await expect(owner.call('browser_execute', { code: '1' })).rejects.toThrow(/^forbidden: .*allowExecute/);
});

test("tiller exec keeps its session in the folder's runtime, with new, list and reset", async () => {
  const { dataDir, root, sessions } = agent.runtime;
  const exec = async (...args: string[]) => (await runTiller(['exec', ...args], { dataDir, cwd: root })).stdout;
  await writeFile(join(root, 'first step.js'), '\ufeffstate.word = "kept";\r\n// Done\r\n');
  await exec('-f', 'first step.js');
  expect(JSON.parse(await exec('-e', 'state.word', '--json')).result).toBe('kept');
  const first = sessions.all.at(-1)!.id;
  const second = /Session (\w+)/.exec(await exec('new'))![1];
  expect(await exec('list')).toContain(`${second} (selected)`);
  expect(await exec('-s', first, '-e', 'state.word')).toContain('kept');
  expect(await exec('reset')).toBe(`Closed session ${second}.\n`);
});

test('with no runtime, tiller exec leaves one in the background, which ends with its last session', async () => {
  const dataDir = join(agent.runtime.folder, 'other data');
  const exec = (...args: string[]) => runTiller(['exec', ...args], { dataDir, cwd: agent.runtime.folder });
  expect(await exec('-e', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('--allow-execute') });
  expect(await exec('--allow-execute', '-e', 'state.n = 41')).toMatchObject({ code: 0 });
  const [{ pid, roots }] = readRecords(dataDir);
  onTestFinished(() => void (isRunning(pid) && process.kill(pid)));
  expect(roots).not.toContain(agent.runtime.folder);
  expect(pageText((await exec('-e', '++state.n')).stdout)).toBe('42');
  expect((await exec('--deny-domains=example.com', '-e', '1')).stderr).toContain('started with other flags');
  const second = /Session (\w+)/.exec((await exec('new')).stdout)![1];
  const first = /^(?!\w+ \(selected)\w+/m.exec((await exec('list')).stdout)![0];
  for (const session of [first, second]) await exec('reset', '-s', session);
  await expect.poll(() => readRecords(dataDir)).toEqual([]);
});
