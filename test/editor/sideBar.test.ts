import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/sources/findBrowser';
import { readRecords } from '../../src/store/readRecords';
import { freePorts } from '../support/freePorts';
import { shootFailures } from '../support/shootFailures';
import { startSite } from '../support/site';
import { LAUNCHES, type ServerLaunch } from './agentClients';
import { openWorkbench } from './workbench';

// An editor takes long to start, so these tests are one story, and run in order.
let editor: Awaited<ReturnType<typeof openWorkbench>>;
let site: Awaited<ReturnType<typeof startSite>>;
let port: number;
let agent: Client;
let server: ServerLaunch;

const SHOP = '<title>Shop $(bug) [x](command:a)</title><body style="background:lime"><h1>Rope</h1><p>Ten metres.</p>';

const file = (name: string) => join(editor.folder, name);
const command = (id: string) => editor.driver.call('command', id);
const clearToasts = () => command('notifications.clearAll');
const sessionRows = () => editor.page.getByRole('tree', { name: 'Sessions' }).locator('[aria-level="1"]');

/** The real browser, behind a script that files can hold back or break. */
async function writeBrowserScript() {
  const lines = [
    '#!/bin/sh',
    `while [ -f '${file('held')}' ]; do sleep 0.1; done`,
    `[ -f '${file('broken')}' ] && echo 'error while loading shared libraries: libnss3.so: missing' >&2 && exit 127`,
    `echo $$ > '${file('browser.pid')}'`,
    `exec '${await findBrowser(process.env.TILLER_EXECUTABLE_PATH)}' "$@"`,
  ];
  await writeFile(file('browser'), lines.join('\n'), { mode: 0o755 });
}

/** Starts the server as a client with a bare environment does. */
async function connect(name: string, { command, args, cwd }: ServerLaunch) {
  const client = new Client({ name, version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd, stderr: 'ignore' }));
  return client;
}

async function call(client: Client, name: string, input: Record<string, unknown> = {}) {
  const { content } = await client.callTool({ name, arguments: input });
  return (content as { text: string }[])[0].text;
}

async function cancel(title: string) {
  const button = editor.toast(title).getByRole('button', { name: 'Cancel' });
  await button.waitFor();
  await editor.shoot('progress');
  await button.click();
  await editor.toast(title).waitFor({ state: 'detached' });
}

async function logText() {
  const logs = join(editor.folder, 'user/logs');
  const names = (await readdir(logs, { recursive: true })).filter((name) => name.endsWith('Tiller.log'));
  return (await Promise.all(names.map((name) => readFile(join(logs, name), 'utf8')))).join('');
}

beforeAll(async () => {
  [site, [port], editor] = await Promise.all([startSite(), freePorts(1), openWorkbench({})]);
  await writeBrowserScript();
  await editor.presetSettings({
    'tiller.port': port,
    'tiller.executablePath': file('browser'),
    'tiller.allowedHosts': ['127.0.0.1'],
  });
  await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^Yes, I trust/ }).click()]);
}, 240_000);

shootFailures((name) => editor.shoot(name));

afterAll(async () => {
  await agent?.close();
  await editor?.close();
  site.close();
});

describe('the workbench', { timeout: 120_000 }, () => {
  test('welcomes a person, and loads no runtime for that', async () => {
    await editor.page.locator('.activitybar').getByRole('tab', { name: 'Tiller' }).click();
    await editor.page.getByText('No browser is open').waitFor();
    await editor.page.getByText('A profile keeps logins').waitFor();
    // Offline, the editor learns of an extension's walkthrough five seconds after the window has loaded.
    const openWalkthrough = async () => {
      await editor.page.locator('.welcome-view').getByText('Get started').click();
      return editor.page.getByText('Check the browser').count();
    };
    await expect.poll(openWalkthrough, { interval: 1000, timeout: 60_000 }).toBeGreaterThan(0);
    await editor.panel.getByText('A browser of its own').waitFor();
    await editor.shoot('welcome');
    const loaded = await editor.driver.call('loadedFiles');
    expect(loaded).toContain('listenerBundle.js');
    expect(loaded).not.toContain('runtimeBundle.js');
    await command('workbench.action.closeAllEditors');
  });

  test.for(Object.keys(LAUNCHES))('gives %s a set-up with no token that joins this window', async (name) => {
    await editor.page.locator('.welcome-view').getByRole('button', { name: 'Connect an Agent' }).click();
    await editor.pick(name);
    await editor.toast(`${name}: the set-up is on the clipboard`).waitFor();
    const text = await editor.driver.call('activeText');
    expect(await editor.driver.call('clipboard')).toBe(text.trim());
    expect(text).not.toMatch(/[\da-f]{32}|token|tiller\.tiller-\d/i);
    expect(text).not.toContain(editor.record().agentToken);
    await editor.shoot(`connect-${name}`);
    await command('workbench.action.revertAndCloseActiveEditor');
    await clearToasts();

    server = LAUNCHES[name](text, editor.root);
    const client = await connect(name, server);
    await call(client, 'browser_session', { action: 'create' });
    await editor.row(name).waitFor();
    await client.close();
    await editor.row(name).waitFor({ state: 'detached' });
    expect(await readdir(editor.root)).toEqual([]);
  });

  test("lists an agent's session and tab, with the title as text", async () => {
    agent = await connect('Test Agent', server);
    expect(await call(agent, 'browser_navigate', { url: site.page(SHOP) })).toContain('# Rope');
    await editor.row('Test Agent').waitFor();
    await editor.row('Shop $(bug) [x](command:a)').waitFor();
    expect(await editor.driver.call('loadedFiles')).toContain('runtimeBundle.js');
  });

  test('follows a title that a script sets, and shows the tab that is clicked', async () => {
    await call(agent, 'browser_evaluate', { expression: 'document.title = "Chandlery"' });
    await editor.row('Chandlery').click();
    await expect.poll(() => editor.view.colourAt(200, 300), { timeout: 60_000 }).toBe('g');
  });

  test('takes a tab over from its row, and hands it back from the palette', async () => {
    await editor.rowAction('Chandlery', 'Take Over');
    await editor.row('Chandlery').getByText('taken over').waitFor();
    await editor.shoot('taken-over');
    expect(await call(agent, 'browser_snapshot')).toMatch(/^held_by_person/);
    await editor.runCommand('Tiller: Hand Back');
    await editor.row('Chandlery').getByText('taken over').waitFor({ state: 'detached' });
    expect(await call(agent, 'browser_snapshot')).toContain('has handed it back');
  });

  test('opens the page as Markdown, and a screenshot, outside the workspace', async () => {
    await editor.runCommand('Tiller: Open Page as Markdown');
    await expect.poll(() => editor.driver.call('activeText')).toBe('# Rope\n\nTen metres.\n');
    await command('workbench.action.revertAndCloseActiveEditor');

    await clearToasts();
    await editor.rowAction('Chandlery', 'Take Screenshot');
    await editor.page.getByRole('tab', { name: /^screenshot-.*png/ }).waitFor();
    expect(await readdir(editor.root)).toEqual([]);
    await editor.toast('screenshots').getByRole('button', { name: 'Save As' }).click();
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await expect.poll(() => readdir(editor.root)).toEqual([expect.stringMatching(/^screenshot-.*\.png$/)]);
    await command('workbench.action.closeActiveEditor');
  });

  test('starts a session with a new profile, and asks which session a command means', async () => {
    await editor.runCommand('Tiller: New Session with Profile');
    await editor.page.getByPlaceholder('work').fill('../up');
    await editor.page.locator('.quick-input-message').getByText('cannot name a profile').waitFor();
    await editor.page.getByPlaceholder('work').fill(' Shop ');
    await editor.page.getByPlaceholder('work').press('Enter');
    await editor.row('shop').getByText('in use').waitFor();
    await editor.view.currentTab.getByText(/New Tab/i).waitFor();
    await editor.rowAction('You', 'New Tab');
    await editor.status.getByText('3 tabs').waitFor();

    await editor.runCommand('Tiller: Copy CDP URL');
    await editor.page.locator('.quick-input-list').getByText('profile shop').waitFor();
    await editor.shoot('picker');
    await editor.pick('Test Agent');
    await editor.toast('Copied the CDP URL').waitFor();
    const browser = await chromium.connectOverCDP(await editor.driver.call('clipboard'));
    expect(await browser.contexts()[0].pages()[0].title()).toBe('Chandlery');
    await browser.close();
  });

  test('keeps two windows apart: ports, records, profiles and terminals', async () => {
    // The second window's folder is the deeper one, so by folders alone it would get the first window's terminal.
    const inner = join(editor.root, 'inner');
    await mkdir(inner);
    const second = await editor.openSecondWindow(inner);
    const records = readRecords(editor.dataDir);
    const portOf = (root: string) => Number(new URL(records.find(({ roots }) => roots[0] === root)!.origin).port);
    expect(records).toHaveLength(2);
    expect(portOf(editor.root)).toBe(port);
    expect(portOf(inner)).not.toBe(port);

    await second.call('command', 'tiller.profiles.focus');
    await second.row('shop').getByText('in use elsewhere').waitFor();
    await second.call('command', 'tiller.openProfile', { profile: 'shop' });
    await second.toast('The profile "shop" is in use').waitFor();

    const clientInfo = { name: 'In a terminal', version: '1' };
    const messages = [
      { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
      { id: 2, method: 'tools/call', params: { name: 'browser_session', arguments: { action: 'create' } } },
    ];
    await writeFile(file('calls'), messages.map((each) => `${JSON.stringify({ jsonrpc: '2.0', ...each })}\n`).join(''));
    const line = `cd '${inner}'; cat '${file('calls')}' - | tiller mcp`;
    await editor.driver.call('runInTerminal', line);
    await editor.row('In a terminal').waitFor();
    expect((await second.status.innerText()).trim()).toBe('Tiller');
    await second.call('runInTerminal', line);
    await second.status.getByText('1 tab').waitFor();
    expect(await sessionRows().count()).toBe(3);

    await second.call('command', 'workbench.action.terminal.killAll');
    await command('workbench.action.terminal.killAll');
    await second.close();
    await expect.poll(() => readRecords(editor.dataDir).map(({ roots }) => roots)).toEqual([[editor.root]]);
    await editor.row('In a terminal').waitFor({ state: 'detached' });
  });

  test('deletes a profile only when it is free, and only after a yes', async () => {
    const folder = join(editor.dataDir, 'profiles/shop');
    const answer = (name: string) => editor.page.locator('.monaco-dialog-box').getByRole('button', { name }).click();
    await editor.runCommand('Tiller: Delete Profile');
    await answer('Delete');
    await editor.toast('The profile "shop" is in use').waitFor();

    await editor.rowAction('You', 'Close Session');
    await editor.row('shop').getByText('in use').waitFor({ state: 'detached' });
    await editor.rowAction('shop', 'Delete Profile');
    await answer('Cancel');
    expect(existsSync(folder)).toBe(true);
    await editor.rowAction('shop', 'Delete Profile');
    await answer('Delete');
    await editor.page.getByText('A profile keeps logins').waitFor();
    expect(existsSync(folder)).toBe(false);
  });

  test('shows sessions and failed commands in its log channel, and no token', async () => {
    await editor.driver.call('setting', 'workbench.colorTheme', 'Dark Modern');
    await editor.page.locator('.monaco-workbench.vs-dark').waitFor();
    await editor.runCommand('Tiller: Show Log');
    await editor.page.locator('.output-view').getByText('deleteProfile').waitFor();
    await editor.shoot('log');
    const log = await logText();
    expect(log).toMatch(/\[info\] Session opened .*caller="Test Agent"/);
    expect(log).toMatch(/\[error\] tiller\.deleteProfile failed\. The profile "shop" is in use/);
    expect(log).not.toContain(editor.record().agentToken);
    await command('workbench.action.closePanel');
  });

  test("gives the dashboard's address where the editor cannot open it", async () => {
    await clearToasts();
    await command('tiller.openDashboard');
    await editor.toast('dashboard').getByRole('button', { name: 'Copy Address' }).click();
    await expect.poll(() => editor.driver.call('clipboard')).toContain(`:${port}/dashboard#token=`);
    const dashboard = await editor.page.context().newPage();
    await dashboard.goto(await editor.driver.call('clipboard'));
    await dashboard.getByText('Chandlery').first().waitFor();
    await dashboard.close();
  });

  test("closes an agent's session from the palette, and the agent is told", async () => {
    await editor.runCommand('Tiller: Close Session');
    await editor.page.getByText('No browser is open').waitFor();
    expect(await call(agent, 'browser_session', { action: 'list' })).toContain('was closed by the person');
    await command('tiller.screenshot');
    await editor.toast('No page is open').waitFor();
  });

  test('shows a slow start as progress, and leaves no session when it is cancelled', async () => {
    const closedCount = async () => (await logText()).split('Session closed').length;
    const before = await closedCount();
    await writeFile(file('held'), '');
    await editor.runCommand('Tiller: New Session');
    await cancel('Starting a browser');
    await rm(file('held'));
    await expect.poll(closedCount, { timeout: 60_000 }).toBeGreaterThan(before);
    await expect.poll(() => sessionRows().count()).toBe(0);
  });

  test('lets the doctor be cancelled', async () => {
    await writeFile(file('held'), '');
    await editor.runCommand('Tiller: Run Doctor');
    await cancel('Checking the set-up');
    await rm(file('held'));
    expect(await editor.toast('Tiller works').count()).toBe(0);
  });

  test("tells the person the remedy when an agent's browser is missing, fails or dies", async () => {
    const navigate = () => call(agent, 'browser_navigate', { url: 'about:blank' });
    await clearToasts();
    await rename(file('browser'), file('moved'));
    expect(await navigate()).toMatch(/^browser_not_found/);
    await editor.toast("Point it at the browser's own file").getByRole('button', { name: 'Open Settings' }).click();
    await editor.page.locator('.settings-editor').getByText('The Chrome, Chromium or Edge to launch').waitFor();
    await editor.shoot('settings');
    await command('workbench.action.closeActiveEditor');
    await rename(file('moved'), file('browser'));

    await writeFile(file('broken'), '');
    expect(await navigate()).toMatch(/^launch_failed/);
    await editor.toast('libnss3.so is missing').getByRole('button', { name: 'Run Doctor' }).click();
    await editor.toast('Browser: The browser').waitFor();
    await editor.page.locator('.output-view').getByText(`127.0.0.1:${port}`).waitFor();
    await editor.shoot('doctor');
    await rm(file('broken'));

    await clearToasts();
    await navigate();
    process.kill(Number(await readFile(file('browser.pid'), 'utf8')), 'SIGKILL');
    await editor.toast('its browser exited').getByRole('button', { name: 'Run Doctor' }).click();
    await editor.toast('Tiller works').waitFor();
    await command('tiller.installBrowser');
    await editor.toast('there is nothing to install').first().waitFor();
    await command('workbench.action.closePanel');
  });

  test('brings the panel back after a reload, and the agent with it', async () => {
    await command('tiller.showBrowser');
    await editor.panel.getByText('No page is open').waitFor();
    await Promise.all([editor.driver.nextWindow(), editor.runCommand('Developer: Reload Window')]);
    await editor.panel.getByText('No page is open').waitFor();
    const reply = await call(agent, 'browser_navigate', { url: site.page('<body style="background:red">') });
    expect(reply).toContain('your earlier sessions, tabs and refs are gone');
    await expect.poll(() => editor.view.colourAt(200, 300), { timeout: 60_000 }).toBe('r');
    await command('tiller.showBrowser');
    expect(
      await editor.page
        .locator('.editor-group-container')
        .getByRole('tab', { name: /^Tiller/ })
        .count(),
    ).toBe(1);
  });

  test("keeps the configuration working when an update has replaced the extension's folder", async () => {
    const extensions = join(editor.folder, 'extensions');
    const installed = (await readdir(extensions)).find((name) => name.startsWith('tiller.tiller-'))!;
    await rename(join(extensions, installed), join(extensions, 'tiller.tiller-99.0.0'));
    const updated = await connect('Updated', server);
    expect(await call(updated, 'browser_session', { action: 'create' })).toContain('cdpUrl');
    await editor.row('Updated').waitFor();
    await updated.close();
  });
});
