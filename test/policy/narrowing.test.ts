import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ALL_SIDE_WAYS, startHostsServer } from './hostsServer';
import { startPolicyRuntime, type PolicyRuntime } from './policyRuntime';

const POLICY = { deny: ['never.localhost'] };
const HOME = 'home.localhost';

let tiller: PolicyRuntime;
let web: Awaited<ReturnType<typeof startHostsServer>>;
const call = (tool: string, input?: object) => tiller.callAs(tiller.agentToken, tool, input);
const open = (url: string, tab?: string) => call('browser_navigate', { url, tab });

beforeAll(async () => {
  [tiller, web] = await Promise.all([startPolicyRuntime(POLICY), startHostsServer()]);
});
afterAll(async () => {
  await tiller.close();
  web.close();
});

async function newSession(input: object = {}) {
  const { id } = await call('browser_session', { action: 'create', ...input });
  onTestFinished(async () => void (await call('browser_session', { action: 'close', session: id })));
}

/** Resolves with how a request from the page itself ended. */
async function pageFetch(url: string, tab?: string) {
  const expression = `fetch('${url}', { mode: 'no-cors', cache: 'no-store' }).then(() => 'arrived', () => 'refused')`;
  return /arrived|refused/.exec((await call('browser_evaluate', { expression, tab })).text)?.[0];
}

test('a session can narrow its rules, and never widen them', async () => {
  await newSession({ allow: [HOME, 'second.localhost', 'never.localhost'] });
  await expect(open(web.urlOf('never.localhost'))).rejects.toThrow('denied by the policy file');
  await open(web.urlOf(HOME));
  expect(await pageFetch(web.urlOf('second.localhost'))).toBe('arrived');

  await call('browser_session', { action: 'narrow', allow: [HOME, 'third.localhost'] });
  // Its connection was open.
  expect(await pageFetch(web.urlOf('second.localhost'))).toBe('refused');
  await expect(open(web.urlOf('third.localhost'))).rejects.toThrow('not allowed by the rules of session');
  expect([...web.reached]).not.toContain('third.localhost');
});

test("a tab's rules hold for all that it loads, and leave other tabs alone", async () => {
  await newSession();
  const { tab: free } = await open(web.urlOf(HOME));
  const url = web.busyPage(HOME, ['closed.localhost', 'open.localhost']);
  const { tab } = await call('browser_page', { action: 'open', url, deny: ['closed.localhost'] });
  await expect.poll(() => web.reachedUnder('open.localhost')).toEqual(ALL_SIDE_WAYS);
  await expect.poll(() => tiller.logLines.join()).toContain('socket.closed.localhost is denied');
  expect(web.reachedUnder('closed.localhost')).toEqual([]);

  const shared = web.urlOf('shared.closed.localhost');
  expect(await pageFetch(shared, free)).toBe('arrived');
  expect(await pageFetch(shared, tab)).toBe('refused');
  await expect(open(web.redirect(HOME, shared), tab)).rejects.toThrow(`denied by the rules of tab ${tab}`);
});

test('narrowing a tab holds for the page that it already shows, and for its popups', async () => {
  await newSession();
  const target = web.urlOf('late.localhost');
  await open(web.page(HOME, `<button onclick="window.open('${target}popup')">Go</button>`));
  expect(await pageFetch(target)).toBe('arrived');
  web.reached.delete('late.localhost');

  await call('browser_page', { action: 'narrow', deny: ['late.localhost'] });
  expect(await pageFetch(target)).toBe('refused');
  await call('browser_act', { steps: [{ action: 'click', text: 'Go' }] });
  const { tabs } = await call('browser_page', { action: 'list' });
  await expect(open(target, tabs[1].id)).rejects.toThrow('blocked_by_policy');
  expect([...web.reached]).not.toContain('late.localhost');
});

test('a page that a new rule denies can no longer be read, but can be left', async () => {
  await newSession();
  await open(web.urlOf('soon.localhost'));
  await tiller.rewrite({ deny: ['soon.localhost'] });
  onTestFinished(() => tiller.rewrite(POLICY));

  await expect(call('browser_snapshot')).rejects.toThrow('soon.localhost is denied by the policy file');
  expect((await open(web.urlOf(HOME))).text).toContain('Welcome');
});

test.each([
  ['browser_session', { action: 'narrow' }, 'narrow needs domains'],
  ['browser_session', { action: 'list', deny: ['a.com'] }, 'allow and deny go with create or narrow'],
  ['browser_page', { action: 'open', deny: ['a.com/admin'] }, 'rules cover whole hosts'],
])('%s refuses %j', async (tool, input, cause) => {
  await expect(call(tool, input)).rejects.toThrow(cause);
});
