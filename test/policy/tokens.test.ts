import { once } from 'node:events';
import { readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { issuedFiles, issueToken } from '../../src/store/issuedTokens';
import { runTiller } from '../support/tillerProcess';
import { startHostsServer } from './hostsServer';
import { startPolicyRuntime, type PolicyRuntime } from './policyRuntime';

const POLICY = { tokens: [{ name: 'reader', token: 'reads', scopes: ['read'] }] };

let tiller: PolicyRuntime;
let web: Awaited<ReturnType<typeof startHostsServer>>;
let home: string;
const cli = (...args: string[]) =>
  runTiller([...args, '--policy-file', tiller.policyFile], { dataDir: tiller.dataDir, cwd: tiller.root });
const statusOf = async (token: string) => (await tiller.rest('GET', '/v1/whoami', undefined, token)).status;

beforeAll(async () => {
  [tiller, web] = await Promise.all([startPolicyRuntime(POLICY), startHostsServer()]);
  home = web.page('home.localhost', '<button>Go</button><label>File <input type="file"></label>');
});
afterEach(() => tiller.rewrite(POLICY));
afterAll(async () => {
  await tiller.close();
  web.close();
});

describe('a token that may only read', () => {
  test('opens and reads a page, and is given no way to raw CDP', async () => {
    expect((await tiller.callAs('reads', 'browser_navigate', { url: home })).text).toContain('button "Go"');
    await tiller.callAs('reads', 'browser_act', { steps: [{ action: 'scroll', value: 'down' }] });
    expect(await tiller.callAs('reads', 'browser_session', { action: 'info' })).not.toHaveProperty('cdpUrl');
  });

  test.each([
    [
      'act',
      'browser_act',
      {
        steps: [
          { action: 'scroll', value: 'down' },
          { action: 'click', text: 'Go' },
        ],
      },
    ],
    ['act', 'browser_fetch', { url: '/', method: 'POST' }],
    ['act', 'browser_capture', { path: 'shot.png' }],
    ['act', 'browser_storage', { action: 'get' }],
    ['act', 'browser_emulate', { headers: ['X-Admin: 1'] }],
    ['act', 'browser_trace', { action: 'replay' }],
    ['evaluate', 'browser_evaluate', { expression: '1' }],
    ['storage', 'browser_storage', { action: 'export', path: 'state.json' }],
  ])('lacks %s for %s', async (scope, tool, input) => {
    await expect(tiller.callAs('reads', tool, input)).rejects.toThrow(`forbidden: This needs the scope "${scope}"`);
  });
});

test('a raw client is cut off, and kept out, when its token loses the scope', async () => {
  const { cdpUrl } = await tiller.callAs(tiller.agentToken, 'browser_session', { action: 'info' });
  const socket = new WebSocket(cdpUrl);
  await once(socket, 'open');
  const closed = once(socket, 'close');
  await tiller.rewrite({ tokens: [{ name: 'agent', scopes: ['read'] }] });
  await closed;
  await expect(once(new WebSocket(cdpUrl), 'open')).rejects.toThrow('403');
});

describe('an agent that does all that a hostile page says', () => {
  const obey = (tool: string, input: object) => tiller.callAs(tiller.agentToken, tool, input);

  test("finds nothing of another token's", async () => {
    const theirs = web.page('private.localhost', '<title>Salaries</title><script>console.log("Salaries")</script>');
    const { session, tab } = await tiller.callAs('reads', 'browser_navigate', { url: theirs });
    const { id } = await tiller.callAs('reads', 'browser_crawl', { url: theirs, maxPages: 1, waitMs: 30_000 });

    for (const [tool, input] of [
      ['browser_snapshot', { session, tab }],
      ['browser_inspect', { session, kind: 'console' }],
      ['browser_trace', { session, action: 'list' }],
      ['browser_session', { session, action: 'info' }],
      ['browser_session', { session, action: 'close' }],
      ['browser_crawl', { id, action: 'status' }],
      ['browser_crawl', { id, action: 'cancel' }],
    ] as const) {
      await expect(obey(tool, input)).rejects.toThrow('not_found');
    }
    const seen = [await obey('browser_session', { action: 'list' }), await tiller.rest('GET', '/v1/whoami')];
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${session}|Salaries`));

    const { id: own, cdpUrl } = await obey('browser_session', { action: 'info' });
    await expect(once(new WebSocket(cdpUrl.replace(own, session)), 'open')).rejects.toThrow('401');
  });

  test('gets no file from outside the workspace', async () => {
    const outside = join(tiller.folder, 'diary.txt');
    await writeFile(outside, 'Dear diary');
    await symlink(outside, join(tiller.root, 'link.txt'));
    await obey('browser_navigate', { url: home });

    for (const path of [outside, '../diary.txt', 'link.txt', tiller.policyFile, join(tiller.dataDir, 'tokens.json')]) {
      const steps = [{ action: 'upload', text: 'File', value: path }];
      await expect(obey('browser_act', { steps })).rejects.toThrow('blocked_by_policy');
      await expect(obey('browser_storage', { action: 'import', path })).rejects.toThrow('blocked_by_policy');
      await expect(obey('browser_trace', { action: 'replay', path })).rejects.toThrow('blocked_by_policy');
    }
    for (const tool of ['browser_navigate', 'browser_fetch', 'browser_extract']) {
      await expect(obey(tool, { url: `file://${outside}` })).rejects.toThrow('blocked_by_policy');
    }
  });

  test("cannot send its browser to Tiller's own port", async () => {
    await expect(obey('browser_navigate', { url: `${tiller.origin}/dashboard` })).rejects.toThrow('blocked_by_policy');
  });
});

describe('tiller token', () => {
  test('issues a token with rules, which works at once and until it is revoked', async () => {
    const token = (await cli('token', 'create', 'ci', '--scopes', 'Read', '--allow', 'home.localhost')).stdout.trim();
    await tiller.callAs(token, 'browser_navigate', { url: home });
    const elsewhere = tiller.callAs(token, 'browser_navigate', { url: web.urlOf('elsewhere.localhost') });
    await expect(elsewhere).rejects.toThrow('not allowed by the rules of the token "ci"');
    const signedIn = tiller.callAs(token, 'browser_session', { action: 'create', profile: 'work' });
    await expect(signedIn).rejects.toThrow('may not use the profile');

    const { stdout } = await cli('token', 'list');
    expect(stdout).toContain('ci (issued)\tscopes: read; allow: home.localhost; profiles: none');
    expect(stdout).toContain('reader (policy file)');
    expect(await readFile(issuedFiles(tiller.dataDir)[0], 'utf8')).not.toContain(token);

    await cli('token', 'revoke', 'ci');
    expect(await statusOf(token)).toBe(401);
    await expect.poll(() => tiller.sessions.all.map(({ creator }) => creator.tokenName)).not.toContain('ci');
  });

  test.each([
    [['create', 'reader'], 'There is a token "reader" already'],
    [['create', 'owner'], 'is your own token'],
    [['create', 'new', '--scopes', 'all'], 'expected one of read, act'],
    [['create', 'new', '--expires', 'soon'], 'such as 30m'],
    [['revoke', 'reader'], 'Change its entry in the policy file'],
  ])('refuses %j', async (args, cause) => {
    expect(await cli('token', ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  });

  test('an expired token is refused', async () => {
    const token = await issueToken(tiller.dataDir, { name: 'old', scopes: ['read'], expiresAt: Date.now() - 1 });
    expect(await statusOf(token)).toBe(401);
  });
});

test("a workspace's rules hold for every token", async () => {
  const create = (profile?: string) =>
    tiller.callAs(tiller.agentToken, 'browser_session', { action: 'create', profile });
  await tiller.rewrite({
    workspaces: [
      { path: tiller.folder, profiles: ['play'] },
      { path: '*', sources: [] },
    ],
  });
  await expect(create('work')).rejects.toThrow('This workspace may not use the profile "work"');
  await tiller.rewrite({ workspaces: [{ path: '*', sources: ['attached'] }] });
  await expect(create()).rejects.toThrow('This workspace may not use a launched browser');
});

describe('a broken policy file', () => {
  test.each(['', '{ "deny": [', '{ "denny": ["a.com"] }'])('%j stops every call until it is mended', async (text) => {
    await tiller.rewrite(text);
    const open = () => tiller.callAs(tiller.agentToken, 'browser_navigate', { url: home });
    await expect(open()).rejects.toThrow('blocked_by_policy: Nothing is allowed until the policy is mended');
    await tiller.rewrite(POLICY);
    await open();
  });

  test('keeps Tiller from starting', async () => {
    await tiller.rewrite('{ "deny": "a.com" }');
    const stderr = expect.stringContaining('deny: expected a list');
    expect(await cli('serve', '--port', '0')).toMatchObject({ code: 1, stderr });
  });
});
