import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { logIn, LOGIN_LEAK, serveLogin } from '../control/loginSite';
import { handClient, initialize } from '../oauth/handClient';
import { startPersonsBrowser } from '../ownBrowser/personsBrowser';
import { refOf } from '../support/agent';
import { browserPids, isAlive } from '../support/browserPids';
import { freePorts } from '../support/freePorts';
import { shootFailures } from '../support/shootFailures';
import { startSite } from '../support/site';
import { violationsIn } from '../ui/accessibility';
import { addAndCompleteTodos, serveTodoMvc, TODOMVC } from './todoMvc';
import { openWorkbench } from './workbench';

// An editor takes long to start, so these tests are one story in one window, and run in order.
let editor: Awaited<ReturnType<typeof openWorkbench>>;
let site: Awaited<ReturnType<typeof startSite>>;
let todos: Awaited<ReturnType<typeof serveTodoMvc>>;

const ALLOW = 'Allow for This Workspace';
const FORM = '<input type="file" aria-label="File"><script>document.write(`Width ${innerWidth}`)</script>';

const answer = (origin: string, name: string) =>
  editor.toast(new URL(origin).host).getByRole('button', { name }).click();

async function upload(path: string) {
  const ref = refOf(await editor.rest('browser_navigate', { url: site.page(FORM) }), 'File');
  return editor.rest('browser_act', { steps: [{ action: 'upload', ref, value: path }] });
}

beforeAll(async () => {
  [site, todos] = await Promise.all([startSite(), serveTodoMvc()]);
  editor = await openWorkbench({ 'tiller.viewport': '900x800', 'tiller.allowPrivateNetwork': true });
  await writeFile(join(editor.root, 'notes.txt'), 'Notes');
  await Promise.all([editor.load(), editor.page.getByRole('button', { name: /^No, I don't trust/ }).click()]);
}, 240_000);

shootFailures((name) => editor.shoot(name));

afterAll(async () => {
  await editor?.close();
  site.close();
  todos.close();
});

describe('the installed extension', { timeout: 120_000 }, () => {
  test('asks before an agent opens a local server, and takes no for an answer', async () => {
    const url = site.page('<h1>Hello</h1>');
    const refused = editor.rest('browser_navigate', { url });
    await editor.status.getByText('Allow?').waitFor();
    await editor.toast('The agent "REST (agent)" wants to open').waitFor();
    await editor.shoot('question');
    await answer(site.origin, 'Deny');
    expect(await refused).toMatch(/^blocked_by_policy.*allowedHosts/);
    expect(site.hits).toEqual([]);

    const allowed = editor.rest('browser_navigate', { url });
    const sharing = editor.rest('browser_navigate', { url });
    await answer(site.origin, ALLOW);
    for (const reply of [allowed, sharing]) expect(await reply).toContain('# Hello');
    await editor.status.getByText('1 tab').waitFor();
  });

  test('gives an untrusted workspace no uploads and no settings', async () => {
    expect(await editor.rest('browser_navigate', { url: site.page(FORM) })).toContain('Width 1280');
    expect(await upload(join(editor.root, 'notes.txt'))).toMatch(/^blocked_by_policy.*trust a folder/s);
  });

  test('applies both once it is trusted, and closes no browser unasked', async () => {
    await editor.driver.call('command', 'workbench.trust.manage');
    await editor.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await editor.status.getByText('Restart Needed').waitFor();
    expect(await upload('notes.txt')).toContain('notes.txt');
    await editor.toast('settings have changed').getByRole('button', { name: 'Restart Tiller' }).click();
    await editor.status.getByText(/^\s*Tiller$/).waitFor();
    expect(await editor.rest('browser_navigate', { url: site.page(FORM) })).toContain('Width 900');
    await editor.driver.call('command', 'workbench.action.closeAllEditors');
  });

  test("adds and completes todos through the editor's own MCP client, while the panel shows it", async () => {
    const { driver, view } = editor;
    await driver.call('command', 'tiller.restart');
    await copyFile(join(TODOMVC, 'js/todoItem.jsx'), join(editor.root, 'todoItem.jsx'));
    await driver.call('showFile', join(editor.root, 'todoItem.jsx'));
    await editor.runCommand('Tiller: Show Live View');
    await editor.panel.getByText('No page is open').waitFor();
    for (let step = 0; step < 3; step++) await driver.call('command', 'workbench.action.increaseViewWidth');

    await driver.startMcp();
    await expect.poll(() => driver.call('toolNames')).toContain('mcp_tiller_browser_act');
    // The workspace's own allowPrivateNetwork counts for nothing, and the first grant was for another port.
    const opening = driver.tool('browser_navigate', { url: todos.url });
    await answer(todos.origin, ALLOW);
    expect(await opening).toContain('# todos');
    await expect.poll(() => view.address.inputValue()).toContain(todos.url);
    await view.canvas.waitFor();
    // The third row of the list is lighter than the page behind it.
    const showsThirdRow = () =>
      view.canvas.evaluate((canvas: HTMLCanvasElement) => {
        const scale = canvas.width / 900;
        const { data } = canvas.getContext('2d')!.getImageData(550 * scale, 355 * scale, 30, 6);
        return data.every((channel) => channel > 242);
      });
    await expect.poll(showsThirdRow).toBe(false);

    await addAndCompleteTodos(driver);
    await expect.poll(showsThirdRow).toBe(true);
    expect(await view.currentTab.innerText()).toContain('TodoMVC');
  });

  test.each([
    ['Dark Modern', 'vscode-dark'],
    ['Light Modern', 'vscode-light'],
    ['Default High Contrast', 'vscode-high-contrast'],
  ])('takes the colours of the theme %s', async (theme, kind) => {
    await editor.driver.call('setting', 'workbench.colorTheme', theme);
    const body = editor.panel.locator(`body.${kind}`);
    const background = (element: Element) => getComputedStyle(element).backgroundColor;
    await body.waitFor();
    const editorsOwn = await editor.page.locator('.monaco-editor-background').first().evaluate(background);
    await expect.poll(() => body.evaluate(background)).toBe(editorsOwn);
    await editor.shoot(kind);
  });

  test("passes a person's typing to the agent's page, and not to the editor", async () => {
    const { view, page, driver } = editor;
    await view.takeOver();
    await view.canvas.click(await view.at(450, 175));
    await page.keyboard.type('Drop anchor');
    // In the editor this hides the side bar.
    await page.keyboard.press('Control+b');
    await page.keyboard.press('Enter');
    await view.handBack();
    await expect.poll(() => driver.tool('browser_snapshot')).toMatch(/\[withheld\][^]*2 items left/);
    expect(await page.locator('.part.sidebar').isVisible()).toBe(true);
  });

  test('opens an address that the person types with no question, also from a hidden panel', async () => {
    const own = await startSite();
    const url = own.page('<title>Mine</title><body style="background:blue">');
    await editor.driver.call('command', 'workbench.action.joinAllGroups');
    await editor.driver.call('showFile', join(editor.root, 'notes.txt'));
    await editor.runCommand('Tiller: Open Browser');
    await editor.page.getByPlaceholder('localhost:3000').fill(url.replace('http://', ''));
    await editor.page.keyboard.press('Enter');
    await expect.poll(() => editor.view.colourAt(400, 400), { timeout: 60_000 }).toBe('b');
    await editor.view.currentTab.getByText('Mine').waitFor();
    await editor.status.getByText('2 tabs').waitFor();
    own.close();
  });

  test("joins tiller mcp in the window's terminal to this window", async () => {
    const url = site.page('<title>From the terminal</title><body style="background:lime">');
    const clientInfo = { name: 'terminal agent', version: '1' };
    const messages = [
      { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/call', params: { name: 'browser_navigate', arguments: { url } } },
    ];
    const file = join(editor.folder, 'requests.ndjson');
    await writeFile(file, messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
    await editor.driver.call('runInTerminal', `cat '${file}' - | tiller mcp`);
    await expect.poll(() => editor.view.colourAt(400, 400), { timeout: 60_000 }).toBe('g');
    expect(await editor.panel.getByLabel('Session').locator('option:checked').innerText()).toContain('terminal agent');
    await editor.driver.call('command', 'workbench.action.terminal.killAll');
    await editor.status.getByText('2 tabs').waitFor();
  });

  test('asks in a notification before a signed-in agent pays', async () => {
    const created = await editor.rest('browser_session', { action: 'create', profile: 'shop' });
    const session = /\bs[\da-f]{6}\b/.exec(created)![0];
    const paid = site.page('<h1>Paid</h1>');
    const form = `<form action="${paid}"><input name="to" aria-label="To" value="[Ann](command:x)"><button>Pay $5</button>`;
    await editor.rest('browser_navigate', { session, url: site.page(form) });
    const pay = async (answer: string) => {
      const reply = editor.rest('browser_act', { session, steps: [{ action: 'click', text: 'Pay $5' }] });
      const card = editor.toast('wants to pay');
      await card.getByText('To: (Ann)(command:x)').waitFor();
      await editor.shoot('approval');
      await card.getByText(answer).click();
      await card.waitFor({ state: 'detached' });
      return reply;
    };
    expect(await pay('Deny')).toMatch(/^approval_denied/);
    expect(await pay('Allow Once')).toContain('# Paid');
    await editor.rest('browser_session', { action: 'close', session });
  });

  test('stops agents from the status bar and by the key in a terminal, until the person resumes', async ({
    onTestFinished,
  }) => {
    const { page, status } = editor;
    const unasked = await startSite();
    onTestFinished(unasked.close);
    const resume = async () => {
      await status.getByText('Stopped').click();
      await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
      await status.getByText('3 tabs').waitFor();
    };
    await editor.rest('browser_snapshot');
    const waiting = editor.rest('browser_act', { steps: [{ action: 'wait', value: 'Never', timeoutMs: 25_000 }] });
    const asking = editor.rest('browser_navigate', { url: unasked.origin });
    await status.getByText('Allow?').waitFor();
    await page.locator('[id="tiller.tiller.stop"]').click();
    expect(await waiting).toMatch(/^stopped: /);
    expect(await asking).toMatch(/^stopped: /);
    await editor.panel.getByText('Agents are stopped.').waitFor();
    await answer(unasked.origin, ALLOW);
    await editor.toast('Nothing was allowed').waitFor();
    await editor.shoot('stopped');
    await resume();
    const askedAgain = editor.rest('browser_navigate', { url: unasked.origin });
    await answer(unasked.origin, 'Deny');
    expect(await askedAgain).toContain('denied it');

    await editor.driver.call('runInTerminal', 'cat');
    await editor.driver.call('command', 'workbench.action.terminal.focus');
    await page.locator('.terminal.xterm').last().click();
    await page.keyboard.press('Control+Shift+F9');
    await resume();
    await editor.driver.call('command', 'workbench.action.terminal.killAll');
    expect(await editor.rest('browser_snapshot')).toContain('<untrusted-page');
  });

  test('names a bad setting, and recovers with the panel and the MCP client when it is mended', async () => {
    await editor.driver.call('setting', 'tiller.maxSessions', 0);
    await editor.status.getByText('Restart Needed').click();
    await editor.status.getByText('Failed').waitFor();
    await editor.view.alert.getByText('tiller.maxSessions').waitFor();
    await editor.shoot('failed-to-start');
    await editor.driver.call('setting', 'tiller.maxSessions', null);
    await editor.panel.getByText('No page is open').waitFor();
    const url = site.page('<h1>Again</h1><body style="background:red">');
    // The editor cancels a call that it makes while it takes in the server's new address.
    await expect.poll(() => editor.driver.tool('browser_navigate', { url })).toContain('# Again');
    await expect.poll(() => editor.view.colourAt(400, 400)).toBe('r');
  });

  test("lets uploads follow the workspace's folders", async () => {
    const second = join(editor.folder, 'second');
    await mkdir(second);
    await writeFile(join(second, 'more.txt'), 'More');
    expect(await upload(join(second, 'more.txt'))).toMatch(/^blocked_by_policy/);
    await editor.driver.call('addFolder', second);
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: /^Yes/ }).click();
    await expect.poll(() => editor.record().roots).toEqual([editor.root, second]);
    expect(await upload(join(second, 'more.txt'))).not.toMatch(/^blocked_by_policy/);
    await editor.driver.call('removeLastFolder');
    await expect.poll(() => editor.record().roots).toEqual([editor.root]);
    expect(await upload(join(second, 'more.txt'))).toMatch(/^blocked_by_policy/);
  });

  test("remembers a grant over a reload, outside the workspace's files, until it is forgotten", async () => {
    const url = site.page('<h1>Remembered</h1>');
    await editor.load();
    expect(await editor.rest('browser_navigate', { url })).toContain('# Remembered');
    expect(await readdir(editor.root)).toEqual(['notes.txt', 'todoItem.jsx']);
    expect(await readFile(editor.workspaceFile, 'utf8')).not.toContain(new URL(url).host);

    await editor.driver.call('command', 'tiller.forgetAllowedServers');
    const refused = editor.rest('browser_navigate', { url });
    await answer(site.origin, 'Deny');
    expect(await refused).toMatch(/^blocked_by_policy/);
  });

  test('takes a typed address as the yes that an agent waits for, and a later no as the last word', async ({
    onTestFinished,
  }) => {
    const wanted = await startSite();
    onTestFinished(wanted.close);
    const url = wanted.page('<h1>Wanted</h1>');
    const waiting = editor.rest('browser_navigate', { url });
    await editor.status.getByText('Allow?').waitFor();
    await editor.runCommand('Tiller: Open Browser');
    await editor.page.getByPlaceholder('localhost:3000').fill(url);
    await editor.page.keyboard.press('Enter');
    expect(await waiting).toContain('# Wanted');

    await answer(wanted.origin, 'Deny');
    // This reply reaches the extension host after the answer does.
    await editor.driver.call('command', 'notifications.clearAll');
    const refused = editor.rest('browser_navigate', { url });
    await answer(wanted.origin, 'Deny');
    expect(await refused).toContain('denied it');
  });

  test('ends a question at a stop, though the runtime that put it has gone', async () => {
    const [port] = await freePorts(1);
    const asking = editor.rest('browser_navigate', { url: `127.0.0.1:${port}` }).catch(() => undefined);
    await editor.status.getByText('Allow?').waitFor();
    await editor.driver.call('command', 'tiller.restart');
    await asking;
    await editor.driver.call('command', 'tiller.stop');
    await answer(`http://127.0.0.1:${port}`, ALLOW);
    await editor.toast('Nothing was allowed').waitFor();
    await editor.status.getByText('Stopped').click();
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
    await editor.status.getByText('Stopped').waitFor({ state: 'detached' });
  });
});

describe('a secret', { timeout: 120_000 }, () => {
  test('is stored by a command, entered by an agent, kept from another site, and removed', async ({
    onTestFinished,
  }) => {
    const { driver, page } = editor;
    const shop = await startSite();
    onTestFinished(() => void shop.close());
    await driver.call('command', 'notifications.clearAll');
    await editor.runCommand('Tiller: Add Secret');
    for (const [index, text] of ['shop_key', shop.origin, 'plum-zebra-71'].entries()) {
      await page.getByText(`Add Secret (${index + 1}/3)`).waitFor();
      await page.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    }
    await editor.toast('Stored SHOP_KEY').waitFor();

    const send = `for (const to of ['', '${shop.otherOrigin}']) fetch(to + '/' + value)`;
    const opening = editor.rest('browser_navigate', { url: shop.page(`<input aria-label=Key oninput="${send}">`) });
    await answer(shop.origin, ALLOW);
    const steps = [{ action: 'fill', ref: refOf(await opening, 'Key'), value: '{{secret:SHOP_KEY}}' }];
    expect(await editor.rest('browser_act', { steps })).not.toContain('zebra');
    await editor.toast('Refused to send SHOP_KEY').waitFor();
    await editor.shoot('secret-refused');
    await expect.poll(() => shop.hits.filter((path) => path === '/plum-zebra-71')).toHaveLength(1);

    await editor.runCommand('Tiller: Remove Secret');
    await page.getByPlaceholder('Pick the one to remove').waitFor();
    await editor.pick('SHOP_KEY');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Remove' }).click();
    await editor.toast('Removed SHOP_KEY').waitFor();
    expect(await editor.rest('browser_act', { steps })).toMatch(/^not_found/);
    await editor.rest('browser_session', { action: 'close' });
  });
});

test(
  "attaches to the person's browser by a command, and detaches",
  { timeout: 120_000 },
  async ({ onTestFinished }) => {
    const [person, shop] = await Promise.all([startPersonsBrowser({ extraArgs: [] }), startSite()]);
    onTestFinished(() => person.close().then(shop.close));
    const before = await person.urls();
    await editor.driver.call('command', 'notifications.clearAll');
    await editor.runCommand('Tiller: Attach to My Browser');
    await editor.page.getByText('Agents will have your logins').waitFor();
    await editor.page.locator('.quick-input-box input').fill(person.portFile);
    await editor.shoot('attach');
    await editor.page.keyboard.press('Enter');
    await editor.toast('Attached.').waitFor();

    const url = shop.page('<body style="background:#0f0"><h1>In my browser</h1>');
    const opening = editor.rest('browser_navigate', { url });
    await answer(shop.origin, ALLOW);
    expect(await opening).toContain('# In my browser');
    expect(await person.urls()).toContain(url);
    await expect.poll(() => editor.view.colourAt(200, 200), { timeout: 60_000 }).toBe('g');
    await editor.shoot('attached');

    await editor.runCommand('Tiller: Detach from My Browser');
    await editor.toast('Detached.').waitFor();
    await expect.poll(person.urls).toEqual(before);
    // The agent hears of that once.
    await editor.rest('browser_session', { action: 'info' });
  },
);

describe('a handoff', { timeout: 120_000 }, () => {
  const challenge = (action: string, reason?: string) => editor.rest('browser_challenge', { action, reason });

  test('leads from a notification to the tab, where the person logs in, and the agent goes on', async ({
    onTestFinished,
  }) => {
    const { driver, panel, view } = editor;
    const shop = await startSite();
    onTestFinished(() => void shop.close());
    await driver.call('command', 'workbench.action.closeAllEditors');
    await driver.call('command', 'notifications.clearAll');
    const opening = editor.rest('browser_navigate', { url: serveLogin(shop) });
    await answer(shop.origin, ALLOW);
    expect(await opening).toContain('The page shows a login form');

    expect(await challenge('handoff', 'Please sign in, so that I can read your orders.')).toContain('notification');
    const waiting = challenge('wait');
    await editor.status.getByText('Needs You').waitFor();
    await editor.toast('Please sign in').getByRole('button', { name: 'Take Over' }).click();
    await panel.getByText('You have this tab. Please sign in').waitFor();
    expect(await editor.rest('browser_snapshot')).toMatch(/^held_by_person/);
    expect(await violationsIn(panel)).toEqual([]);
    await logIn(view, editor.page);
    await editor.shoot('handoff-held');

    // The login has gone, so the tab goes back by itself.
    let reply = await waiting;
    while (reply.includes('Wait again')) reply = await challenge('wait');
    expect(reply).toMatch(/yours again[^]*Signed in as \[withheld\]/);
    const steps = [{ action: 'click', ref: refOf(reply, 'Show orders') }];
    expect(await editor.rest('browser_act', { steps })).toContain('Order 1001');
    expect(reply + (await editor.rest('browser_inspect', { kind: 'network' }))).not.toMatch(LOGIN_LEAK);
  });

  test("shows an agent's words as text, and can be declined from the notification", async () => {
    await challenge('notify', 'See [the orders](command:tiller.restart).');
    const note = editor.toast('the orders');
    await note.waitFor();
    expect(await note.locator('.notification-list-item-message a').count()).toBe(0);
    await note.getByRole('button', { name: 'Show Tab' }).click();
    await editor.view.button('Dismiss Message').click();

    await challenge('handoff', 'Please confirm the payment.');
    await editor.panel.getByText('Please confirm the payment.').waitFor();
    expect(await violationsIn(editor.panel)).toEqual([]);
    await editor.shoot('handoff-asking');
    await editor.toast('Please confirm').getByRole('button', { name: 'Decline' }).click();
    expect(await challenge('wait')).toContain('The person declined');
  });

  test('gives a consent code that lets an OAuth client in', async () => {
    await editor.driver.call('setting', 'tiller.oauth', true);
    await editor.status.getByText('Restart Needed').waitFor();
    await editor.driver.call('command', 'tiller.restart');
    await editor.driver.call('command', 'notifications.clearAll');
    await editor.runCommand('Tiller: Copy OAuth Consent Code');
    await editor.toast('The consent code').waitFor();
    await editor.shoot('consent-code');
    const { origin } = editor.record();
    const client = await handClient({ origin, ownerToken: await editor.driver.call('clipboard') });
    expect((await initialize(origin, (await client.grant()).access_token)).status).toBe(200);
  });
});

// After so many notifications VS Code shows none for a moment, so no test that needs one follows.
test('the editor puts ten questions at most', async () => {
  const open = (port: number) => editor.rest('browser_navigate', { url: `127.0.0.1:${port}` });
  const replies = (await freePorts(11)).map(open);
  expect(await Promise.race(replies)).toContain('10 questions about other servers wait in the editor');
  await editor.driver.call('command', 'notifications.clearAll');
  const dismissed = (await Promise.all(replies)).filter((reply) => reply.includes('has not allowed it'));
  expect(dismissed).toHaveLength(10);
});

test('a killed extension host leaves no browser', async () => {
  await editor.rest('browser_navigate', { url: 'about:blank' });
  const browsers = await browserPids(editor.dataDir);
  expect(browsers.filter(isAlive)).not.toEqual([]);
  const { pid } = editor.record();
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => browsers.filter(isAlive)).toEqual([]);
  // VS Code starts another host, which would outlive a server that ended while it was starting.
  await expect.poll(() => editor.record()?.pid ?? pid, { timeout: 40_000 }).not.toBe(pid);
});
