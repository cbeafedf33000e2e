import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readAudit } from '../../src/store/audit/readAudit';
import { MAX_LEDGER_FILE_BYTES } from '../../src/store/usageLedger';
import { refOf, useAgent } from '../support/agent';
import { startTestRuntime } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';

// The data folder lies within the root, as it does when the workspace is a home folder.
const agent = useAgent({}, { roots: () => [agent.runtime?.folder ?? '/nowhere'] });

const file = (name: string) => join(agent.runtime.dataDir, name);
const textOf = (name: string) => readFileSync(file(name), 'utf8');
const latest = (count: number) => readAudit(agent.runtime.dataDir, count);
const usage = (...args: string[]) =>
  runTiller(['usage', ...args], { dataDir: agent.runtime.dataDir, cwd: agent.runtime.root });

describe('the audit log', () => {
  test('has the entry before the page sees the action, and nothing that was typed or shown', async () => {
    const { site } = agent;
    let seen = '';
    site.route('/sent', (_request, response) => {
      seen = textOf('audit.ndjson').trimEnd().split('\n').at(-1)!;
      response.end();
    });
    const url = site.page(
      `<title>marlin</title><input aria-label="marlin field"><button onclick="fetch('/sent')">marlin</button>`,
    );
    const form = await agent.call('browser_navigate', { url: `${url}?marlin#marlin` });
    await agent.act(
      { action: 'fill', ref: refOf(form, 'marlin field'), value: 'marlin' },
      { action: 'click', ref: refOf(form, 'marlin') },
    );
    await expect.poll(() => seen).not.toBe('');
    const who = { v: 1, token: 'agent', caller: 'test client' };
    expect(JSON.parse(seen)).toMatchObject({
      ...who,
      command: 'browser_act',
      steps: ['fill', 'click'],
      tab: 't1',
      origin: site.origin,
    });
    expect((await latest(3))[0]).toMatchObject({
      ...who,
      event: 'call',
      command: 'browser_navigate',
      target: site.origin,
    });

    await agent.call('browser_evaluate', { expression: '"marlin"' });
    await expect(agent.snapshot({ session: 'marlin', tab: 'marlin' })).rejects.toThrow('not_found');
    await expect(agent.call('marlin')).rejects.toThrow('not_found');
    expect(textOf('audit.ndjson') + textOf('usage.ndjson')).not.toContain('marlin');
  });

  test('tells when a batch goes on at another origin', async () => {
    const { site } = agent;
    const page = await agent.open(`<a href="${site.crossSite(site.page('<h1>Far</h1>'))}">Away</a>`);
    await agent.act({ action: 'click', ref: refOf(page, 'Away') }, { action: 'press', value: 'Enter' });
    expect(await latest(2)).toMatchObject([
      { origin: site.origin },
      { event: 'reach', action: 'press', origin: site.otherOrigin },
    ]);
  });

  test("holds a raw CDP client's calls, without their parameters", async () => {
    const { body } = await agent.runtime.rest('POST', '/v1/sessions', {});
    const browser = await chromium.connectOverCDP(body.cdpUrl);
    const page = await browser.contexts()[0].newPage();
    await page.goto(`${agent.site.page('<input>')}?halibut`);
    await page.fill('input', 'halibut');
    await browser.close();
    const calls = (await latest(1000)).filter(({ event, session }) => event === 'cdp' && session === body.id);
    expect(calls.find(({ command }) => command === 'Page.navigate')).toMatchObject({
      token: 'agent',
      target: agent.site.origin,
    });
    expect(calls.find(({ command }) => command === 'Input.insertText')).toMatchObject({ origin: agent.site.origin });
    expect(textOf('audit.ndjson')).not.toContain('halibut');
  });

  test('holds refusals, stops and resumes, and only admin reads it', async () => {
    const { rest, ownerToken } = agent.runtime;
    await rest('POST', '/v1/stop', {}, ownerToken);
    await rest('POST', '/v1/resume');
    await rest('POST', '/v1/resume', {}, ownerToken);
    expect((await rest('GET', '/v1/audit?limit=3', undefined, ownerToken)).body.entries).toMatchObject([
      { event: 'stop', token: 'owner' },
      { event: 'refusal', token: 'agent', command: 'resume_agents', outcome: 'forbidden' },
      { event: 'resume', token: 'owner' },
    ]);
    expect((await rest('GET', '/v1/audit/verify', undefined, ownerToken)).body.isWhole).toBe(true);
    expect([(await rest('GET', '/v1/audit')).status, (await rest('GET', '/v1/audit/verify')).status]).toEqual([
      403, 403,
    ]);
  });

  test('lets nothing be done that it cannot hold', async () => {
    const url = agent.site.route('/unrecorded', (_request, response) => response.end());
    renameSync(file('audit.ndjson'), file('aside'));
    mkdirSync(file('audit.ndjson'));
    await expect(agent.call('browser_navigate', { url })).rejects.toThrow(
      /^storage_failed: Nothing is done without an audit entry/,
    );
    rmdirSync(file('audit.ndjson'));
    renameSync(file('aside'), file('audit.ndjson'));
    expect(agent.site.hits).not.toContain('/unrecorded');
  });
});

test.each(['audit.ndjson', 'audit.head', 'usage.ndjson'])("%s is the owner's alone", (name) => {
  expect(statSync(file(name)).mode & 0o777).toBe(0o600);
});

test("an agent's file tools reach none of the files", async () => {
  symlinkSync(agent.runtime.dataDir, join(agent.runtime.root, 'link'));
  const ref = refOf(await agent.open('<input type="file" aria-label="File">'), 'File');
  const refusal = /^blocked_by_policy: .*data folder/s;
  for (const path of [
    ...['audit.ndjson', 'audit.head', 'usage.ndjson', 'stop.json'].map(file),
    'workspace/link/audit.ndjson',
  ]) {
    await expect(agent.act({ action: 'upload', ref, value: path })).rejects.toThrow(refusal);
  }
  await expect(agent.call('browser_trace', { action: 'export', path: file('stop.json') })).rejects.toThrow(refusal);
  await expect(agent.call('browser_navigate', { url: `file://${file('audit.ndjson')}` })).rejects.toThrow(
    'blocked_by_policy',
  );
  expect(existsSync(file('stop.json'))).toBe(false);
});

describe('the usage ledger', () => {
  test('holds the operation, the time and the outcome, which tiller usage sums up', async () => {
    writeFileSync(file('usage.ndjson'), 'half a line\n');
    await agent.snapshot();
    await agent.snapshot({ tab: 't99' }).catch(() => undefined);
    const entry = { v: 1, at: expect.any(String), operation: 'browser_snapshot', ms: expect.any(Number) };
    const [, ...lines] = textOf('usage.ndjson').trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      { ...entry, outcome: 'ok' },
      { ...entry, outcome: 'not_found' },
    ]);

    const [table, json, early, refused] = await Promise.all([
      usage(),
      usage('--json', '--since', '1h'),
      usage('--until', '2001-01-01'),
      usage('--since', 'lately'),
    ]);
    expect(table.stdout).toMatch(
      /^browser_snapshot +2 +1 [^]*^Failures: not_found 1\nLines that could not be read: 1$/m,
    );
    expect(JSON.parse(json.stdout)).toMatchObject({ calls: 2, outcomes: { ok: 1, not_found: 1 } });
    expect(early.stdout).toContain('No calls in that period.');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--since is "lately"') });
  });

  test('keeps one earlier file, and no more', async () => {
    for (const filler of ['a', 'b']) {
      writeFileSync(file('usage.ndjson'), `${filler.repeat(MAX_LEDGER_FILE_BYTES)}\n`);
      await agent.snapshot();
    }
    expect(textOf('usage.1.ndjson')[0]).toBe('b');
    expect(JSON.parse(textOf('usage.ndjson')).operation).toBe('browser_snapshot');
  });

  test('can be turned off', async () => {
    const runtime = await startTestRuntime({ usageLedger: false });
    onTestFinished(runtime.close);
    expect((await runtime.rest('GET', '/v1/sessions')).status).toBe(200);
    expect(['usage.ndjson', 'audit.ndjson'].map((name) => existsSync(join(runtime.dataDir, name)))).toEqual([
      false,
      true,
    ]);
  });
});
