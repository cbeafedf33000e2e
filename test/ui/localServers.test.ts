import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePorts } from '../support/freePorts';
import { startTestRuntime } from '../support/runtime';
import { admit } from '../support/serverGrants';
import { startSite } from '../support/site';
import { liveView, RESULTS } from '../support/viewer';
import { useLiveDashboard } from './liveDashboard';

const { agent, newPage } = useLiveDashboard({ allowedHosts: [] });
const open = (url: string) => agent.call('browser_navigate', { url });

async function startServer() {
  const site = await startSite();
  onTestFinished(site.close);
  const url = site.page('<h1>My app</h1><body style="background:lime">');
  return { url, server: new URL(url).host };
}

async function openDashboard() {
  const page = await newPage();
  const view = liveView(page);
  await page.goto(agent.runtime.dashboardUrl);
  await view.address.waitFor();
  return { page, view, question: page.getByText('a server on this machine') };
}

test("one click allows a local server, and the agent's call goes on", async () => {
  const [{ url, server }, { page, view, question }] = await Promise.all([startServer(), openDashboard()]);
  const opening = open(url);
  expect(await question.innerText()).toContain(`The agent "test client" wants to open ${server}`);
  await expect.poll(() => page.title()).toContain('An agent needs you');
  await view.button('Allow').click({ trial: true });
  await page.screenshot({ path: join(RESULTS, 'dashboard-local-server.png') });
  await page.setViewportSize({ width: 360, height: 640 });
  await page.screenshot({ path: join(RESULTS, 'dashboard-local-server-narrow.png') });
  await view.button('Allow').click();
  expect(await opening).toContain('# My app');
  await question.waitFor({ state: 'detached' });
  await expect.poll(() => view.colourAt(600, 400)).toBe('g');
});

test('a no refuses the call, and only the person can answer', async () => {
  const [{ url, server }, { view, question }] = await Promise.all([startServer(), openDashboard()]);
  const opening = open(url).catch((error) => error.message);
  await question.waitFor();
  const yes = { url: server, action: 'allow' };
  expect((await agent.runtime.rest('POST', '/v1/tools/panel_server', yes)).status).toBe(403);
  await view.button('Deny').click();
  expect(await opening).toMatch(/^blocked_by_policy.*asked in the dashboard.* and denied it/);
  const late = await agent.runtime.rest('POST', '/v1/tools/panel_server', yes, agent.runtime.ownerToken);
  expect(late.status).toBe(404);
  expect(agent.runtime.serverQuestions.hosts).not.toContain(server);
});

test('with no dashboard open the refusal comes at once, and the questions wait in their order', async () => {
  const servers = await Promise.all([startServer(), startServer()]);
  for (const { url } of servers) {
    await expect(open(url)).rejects.toThrow(`can allow it in the dashboard at ${agent.runtime.origin}/dashboard`);
  }
  const { page, view, question } = await openDashboard();
  await page.getByText('1 of 2').waitFor();
  await view.button('Allow').click({ trial: true });
  await page.screenshot({ path: join(RESULTS, 'dashboard-local-servers.png') });
  await page.setViewportSize({ width: 360, height: 640 });
  await page.screenshot({ path: join(RESULTS, 'dashboard-local-servers-narrow.png') });
  for (const { url, server } of servers) {
    await question.getByText(server).waitFor();
    await view.button('Allow').click();
    await question.getByText(server).waitFor({ state: 'detached' });
    expect(await open(url)).toContain('# My app');
  }
});

test('an address that the person types needs no question, and answers one that waits', async () => {
  const [typed, wanted, { view, question }] = await Promise.all([startServer(), startServer(), openDashboard()]);
  await view.enter(typed.url);
  await expect.poll(() => view.colourAt(600, 400)).toBe('g');
  expect(await question.count()).toBe(0);

  const opening = admit(agent.runtime.gate, wanted.url);
  await question.waitFor();
  await view.enter(wanted.url);
  await opening;
  await question.waitFor({ state: 'detached' });
});

test('an agent that tries port after port leaves ten questions', async () => {
  const runtime = await startTestRuntime({ allowedHosts: [] });
  onTestFinished(runtime.close);
  const servers = (await freePorts(12)).map((port) => `127.0.0.1:${port}`);
  const refusalOf = (server: string) => admit(runtime.gate, `http://${server}`).catch((error) => error.message);
  for (const server of servers.slice(0, 10)) expect(await refusalOf(server)).toContain('A person can allow it');
  expect(await refusalOf(servers[10])).toContain('10 questions about other servers wait in the dashboard');

  runtime.serverQuestions.answer(servers[0], false);
  expect(await refusalOf(servers[11])).toContain('A person can allow it');
  expect(runtime.serverQuestions.open.map(({ server }) => server)).toEqual([...servers.slice(1, 10), servers[11]]);
});

test('a stop ends the questions', async () => {
  const [{ url, server }, { question }] = await Promise.all([startServer(), openDashboard()]);
  const { killSwitch, serverQuestions } = agent.runtime;
  const person = { token: 'owner', caller: 'You' };
  const opening = open(url).catch((error) => error.message);
  await question.waitFor();
  await killSwitch.stop(person);
  onTestFinished(() => killSwitch.resume(person));
  expect(await opening).toMatch(/^stopped/);
  await question.waitFor({ state: 'detached' });
  expect(() => serverQuestions.answer(server, true)).toThrow('Nobody is asking');
});

test.each([
  ['root is not allowed', { allowRoot: false }, 'invalid_config'],
  ['the browser is missing', { executablePath: '/no/such/browser' }, 'browser_not_found'],
])('where %s, the person is told that, and is not asked', async (_name, options, code) => {
  const [runtime, { url }] = await Promise.all([startTestRuntime({ allowedHosts: [], ...options }), startServer()]);
  onTestFinished(runtime.close);
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(0);
  onTestFinished(() => getuid.mockRestore());
  const told = [];
  runtime.sessions.onBrowserFailure.on((error) => told.push(error.code));
  const { body } = await runtime.rest('POST', '/v1/tools/browser_navigate', { url });
  expect([body.error.code, told, runtime.serverQuestions.open]).toEqual([code, [code], []]);
});

test('calls for one server share a question, which names the latest of them as text', async () => {
  const [{ url }, { page, view, question }] = await Promise.all([startServer(), openDashboard()]);
  const first = admit(agent.runtime.gate, url, 'First');
  await question.getByText('First').waitFor();
  const second = admit(agent.runtime.gate, url, '<b>Bold</b>');
  await question.getByText('<b>Bold</b>').waitFor();
  expect(await page.getByText('1 of').count()).toBe(0);
  await view.button('Allow').click();
  await Promise.all([first, second]);
});

test.each([
  ['has no dashboard', { dashboard: false }],
  ['other machines can reach', { publicUrl: 'https://tiller.example', token: 'a-token-of-enough-length' }],
])('a Tiller that %s does not ask', async (_name, options) => {
  const [runtime, { url }] = await Promise.all([startTestRuntime({ allowedHosts: [], ...options }), startServer()]);
  onTestFinished(runtime.close);
  await expect(admit(runtime.gate, url)).rejects.toThrow(/or set allowPrivateNetwork\.$/);
});

test('closing the dashboard ends the wait', async () => {
  const [{ url, server }, { page, question }] = await Promise.all([startServer(), openDashboard()]);
  const opening = open(url).catch((error) => error.message);
  await question.waitFor();
  await page.close();
  expect(await opening).toContain('--allowed-hosts');
  agent.runtime.serverQuestions.answer(server, false);
});

test('reloading the dashboard does not', async () => {
  const [{ url }, { page, view, question }] = await Promise.all([startServer(), openDashboard()]);
  const admission = admit(agent.runtime.gate, url).catch((error) => error.message);
  await question.waitFor();
  await page.reload();
  await view.button('Allow').click();
  expect(await admission).toBeUndefined();
});

test('one yes answers for every name of the server', async () => {
  const [{ url }, { view, question }] = await Promise.all([startServer(), openDashboard()]);
  const names = [url, url.replace('127.0.0.1', 'localhost')];
  const admissions = names.map((name) => admit(agent.runtime.gate, name));
  await view.button('Allow').click();
  await Promise.all(admissions);
  await question.waitFor({ state: 'detached' });
});

/** The agent's tab is sent from an allowed server to one that is not. */
async function meetRefusedPage() {
  const [first, chosen, dashboard] = await Promise.all([startServer(), startServer(), openDashboard()]);
  const opening = open(first.url);
  await dashboard.view.button('Allow').click();
  await opening;
  await agent.call('browser_evaluate', { expression: `location = '${chosen.url}'` }).catch(() => undefined);
  await expect.poll(() => dashboard.view.address.inputValue()).toBe(chosen.url);
  return { ...dashboard, chosen };
}

test('Enter on an address that a page chose is no yes', async () => {
  const { page, view, question, chosen } = await meetRefusedPage();
  await view.takeOver();
  await view.address.press('Enter');
  await question.getByText(chosen.server).waitFor();
  expect(await question.innerText()).toMatch(/^Open /);
  await page.screenshot({ path: join(RESULTS, 'dashboard-local-server-own.png') });
  await view.button('Deny').click();
  await view.alert.getByText('You denied it').waitFor();

  await view.address.press('Enter');
  await question.waitFor();
  agent.runtime.serverQuestions.withdrawAll();
  await view.alert.getByText('A stop ended the question').waitFor();
});

test('a refused page says so, and a reload asks about its server', async () => {
  const { page, view, chosen } = await meetRefusedPage();
  const reason = page.getByRole('status').filter({ hasText: 'Tiller refused this page' });
  expect(await reason.innerText()).toMatch(new RegExp(`${chosen.server}.*take over and reload`));
  await page.screenshot({ path: join(RESULTS, 'dashboard-refused-page.png') });
  await view.takeOver();
  await view.button('Reload').click();
  await view.button('Allow').click();
  await expect.poll(() => view.colourAt(600, 400)).toBe('g');
  await reason.waitFor({ state: 'detached' });
  await view.handBack();

  await agent.call('browser_evaluate', { expression: `location = '${agent.runtime.origin}'` }).catch(() => undefined);
  await reason.getByText("Tiller's own ports").waitFor();
});
