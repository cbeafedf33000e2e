import { execFile } from 'node:child_process';
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Builder, By, Key } from 'selenium-webdriver';
import { expect, onTestFinished, test } from 'vitest';
import { issueToken } from '../../src/store/issuedTokens';
import { CHECKOUT, useSignedIn } from '../approvals/signedIn';
import { copySeleniumJar, SMALL_JVM } from '../support/seleniumJar';
import { folderForUnprivileged, UNPRIVILEGED } from '../support/unprivileged';
import { connectDriver, hubOf } from './connect';

const { agent, person, done, atBank } = useSignedIn({ denyDomains: ['denied.localhost'], callTimeoutMs: 20_000 });

async function send(method: string, path: string, body?: unknown, token = agent.runtime.agentToken) {
  const headers = { authorization: `Basic ${btoa(`anyone:${token}`)}` };
  const response = await fetch(`${agent.runtime.origin}/wd/hub${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  });
  const { value } = await response.json();
  return `${response.status} ${value?.error ?? JSON.stringify(value)}`;
}

test("a script with Debian's python3-selenium runs unchanged, and its session ends with it", async () => {
  const { site, runtime } = agent;
  const page = site.page(`<input name="name"><select><option>Small<option>Large</select><input type="file" id="file">
    <button onclick="setTimeout(() => out.innerHTML = '<p class=done>' + document.querySelector('select').value + ' ' + file.files[0].name, 50)">Book</button><div id="out">`);
  // The client sends the file's bytes, so it may lie anywhere.
  const upload = join(runtime.folder, 'pass.txt');
  await writeFile(upload, 'Pass');
  const script = join(import.meta.dirname, 'script.py');
  const { stdout } = await promisify(execFile)('/usr/bin/python3', [script, hubOf(runtime), page, upload]);
  expect(stdout).toBe('Large pass.txt Ada True\n');
  expect(runtime.sessions.all).toEqual([]);
});

test("so does a program with Selenium's Java client, which offers HTTP/2 with each request", async () => {
  const folder = await folderForUnprivileged('home');
  onTestFinished(() => rm(folder, { recursive: true }));
  await copyFile(join(import.meta.dirname, 'Script.java'), join(folder, 'Script.java'));
  const page = agent.site.page(
    `<input name="name" id="field"><button onclick="document.title = field.value">Go</button>`,
  );
  const args = [...SMALL_JVM, '-cp', await copySeleniumJar(folder), 'Script.java', hubOf(agent.runtime), page];
  const env = { PATH: process.env.PATH, HOME: join(folder, 'home') };
  const { stdout } = await promisify(execFile)('java', args, { ...UNPRIVILEGED, cwd: folder, env });
  expect(stdout).toBe('Ada\n');
});

test("requests that are wrong get the standard's errors", async () => {
  const wanting = (alwaysMatch: object) => send('POST', '/session', { capabilities: { alwaysMatch } });
  expect(await send('GET', '/status')).toContain('200 {"ready":true');
  expect(await send('GET', '/status', undefined, 'wrong')).toMatch(/^401/);
  expect(await send('GET', '/session/none/title')).toBe('404 invalid session id');
  expect(await send('GET', '/session/none/colour')).toBe('404 unknown command');
  expect(await send('DELETE', '/session/none/title')).toBe('405 unknown method');
  expect(await send('POST', '/session', {})).toBe('400 invalid argument');
  expect(await wanting({ pageLoadStrategy: 'lazy' })).toBe('400 invalid argument');
  expect(await wanting({ browserName: 'firefox' })).toBe('500 session not created');
  expect(await wanting({ proxy: { proxyType: 'manual' } })).toBe('500 session not created');
  const plain = await issueToken(agent.runtime.dataDir, { name: 'plain', scopes: ['read', 'act', 'evaluate'] });
  await expect(connectDriver(hubOf(agent.runtime, plain))).rejects.toThrow('needs the scope "webdriver"');
});

test("a session takes the agent's tab, under the same approvals, rules and audit, and leaves it open", async () => {
  const { runtime, site } = agent;
  await agent.open(`${CHECKOUT}<input type="file">`);
  const tab = `${runtime.sessions.all[0].id}.t1`;
  const other = await issueToken(runtime.dataDir, { name: 'other', scopes: ['webdriver'] });
  await expect(connectDriver(hubOf(runtime, other), { 'tiller:options': { tab } })).rejects.toThrow('no open tab');
  const driver = await new Builder()
    .usingServer(hubOf(runtime))
    .withCapabilities({ browserName: 'chrome', 'tiller:options': { tab } })
    .build();
  expect(await send('GET', `/session/${(await driver.getSession()).getId()}/title`, undefined, other)).toMatch(/^404/);
  const [address, card, pay] = await driver.findElements(By.css('[name=address], [name=card], button'));
  expect(await card.getProperty('value')).toBe('4242 4242 4242 4242');
  await address.sendKeys(', Upstairs');
  expect(await agent.snapshot()).toContain('1 Quay Street, Upstairs');

  const cards = person('deny');
  const ways = [() => pay.click(), () => address.sendKeys(Key.ENTER), () => driver.actions().click(pay).perform()];
  for (const way of [...ways, () => driver.executeScript('document.forms[0].submit()')]) {
    await expect(way()).rejects.toThrow('approval_denied');
  }
  expect([cards.map(({ consequence }) => consequence), done()]).toEqual([['pay', 'pay', 'pay', 'script'], 0]);
  const file = await driver.findElement(By.css('[type=file]'));
  const outside = join(runtime.folder, 'outside.txt');
  await writeFile(outside, 'Not for the page');
  await expect(file.sendKeys(outside)).rejects.toThrow('blocked_by_policy');
  const page = site.page('<p>');
  for (const url of [page.replace('127.0.0.1', 'denied.localhost'), pathToFileURL(outside).href, atBank(page)]) {
    await expect(driver.get(url)).rejects.toThrow('blocked_by_policy');
  }
  person('once');
  await pay.click();
  expect(await driver.findElement(By.css('h1')).getText()).toBe('Thank you');

  await runtime.killSwitch.stop({ caller: 'test' });
  await expect(driver.getTitle()).rejects.toThrow('stopped');
  await runtime.killSwitch.resume({ caller: 'test' });
  await driver.quit();
  expect(await agent.snapshot()).toContain('Thank you');
  const audit = await readFile(join(runtime.dataDir, 'audit.ndjson'), 'utf8');
  expect(audit).toMatch(/"caller":"WebDriver \(agent\)","command":"webdriver".*"action":"elementClick"/);
  expect(
    audit +
      JSON.stringify(
        runtime.pipeline.activity.calls.after(0).filter((call) => JSON.stringify(call).includes('WebDriver')),
      ),
  ).not.toContain('Upstairs');
});

test('its own timeouts outlast callTimeoutMs, and its capabilities are obeyed', async () => {
  const { runtime, site } = agent;
  const args = ['--headless', '--window-size=700,500'];
  const driver = await connectDriver(hubOf(runtime), {
    pageLoadStrategy: 'eager',
    unhandledPromptBehavior: 'accept',
    'goog:chromeOptions': { args },
  });
  await driver.get(site.page(`<img src="${site.route('/never', () => undefined)}">`));
  await driver.executeScript('window.answer = confirm("Sure?")');
  expect(await driver.executeScript('return [answer, innerWidth, document.readyState]')).toEqual([
    true,
    700,
    'interactive',
  ]);
  runtime.options.callTimeoutMs = 1500;
  expect(await driver.executeAsyncScript('setTimeout(arguments[0], 2200, "Late")')).toBe('Late');
  runtime.options.callTimeoutMs = 20_000;
  await driver.close();
  await expect(driver.getTitle()).rejects.toThrow('invalid session id');
});
