import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { personAt } from '../control/person';
import { refOf, useAgent } from '../support/agent';

const agent = useAgent();

const BUTTON =
  '<button onclick="pay(this)">Pay</button><script>function pay(button) { debugger; button.after("Paid") }</script>';
const CLICK = { action: 'click', text: 'Pay' };

async function attach(url: string) {
  const browser = await chromium.connectOverCDP(url);
  onTestFinished(() => browser.close());
  const [context] = browser.contexts();
  const cdp = await context.newCDPSession(context.pages()[0]);
  await cdp.send('Debugger.enable');
  return { browser, context, cdp };
}

const attachAsAgent = async () => attach((await agent.runtime.cdpUrl(personAt(agent.runtime).session.id))!);
const snapshotOrError = () => agent.snapshot().catch((error: Error) => error.message);

test('without a debugger, a debugger statement stops nothing, and /json/version is closed', async () => {
  await agent.open(BUTTON);
  expect(await agent.act(CLICK)).toContain('Paid');
  expect((await fetch(`${agent.runtime.origin}/json/version`)).status).toBe(401);
});

test.each(['resumes', 'is turned off', 'leaves'])(
  'calls say that the page is paused until the debugger %s',
  async (end) => {
    await agent.open(BUTTON);
    const { browser, cdp } = await attachAsAgent();
    await expect(agent.act(CLICK)).rejects.toThrow(
      /^paused: Tab t1 is paused in a debugger, in pay\(\)[^]*not repeat it/,
    );
    for (const [tool, input] of [
      ['browser_snapshot', {}],
      ['browser_evaluate', { expression: '1' }],
      ['browser_extract', {}],
      ['browser_capture', {}],
      ['browser_navigate', { action: 'reload' }],
    ] as const) {
      await expect(agent.call(tool, input), tool).rejects.toThrow(/^paused: /);
    }
    expect(await agent.call('browser_inspect', { kind: 'network' })).toContain('200');
    expect(await agent.call('browser_page', { action: 'list' })).toContain('t1');

    if (end === 'leaves') await browser.close();
    else await cdp.send(end === 'resumes' ? 'Debugger.resume' : 'Debugger.disable');
    await expect.poll(snapshotOrError).toContain('Paid');
  },
);

test("a live view's look at a paused page finds nothing, and does not fail", async () => {
  const spot = refOf(await agent.open(BUTTON), 'Pay');
  const { cdp } = await attachAsAgent();
  const locate = async () => (await personAt(agent.runtime).run('panel_locate', { spot })).data?.box;
  expect(await locate()).toBeDefined();
  await expect(agent.act(CLICK)).rejects.toThrow(/^paused: /);
  expect(await locate()).toBeUndefined();
  await cdp.send('Debugger.resume');
  await expect.poll(snapshotOrError).toContain('Paid');
});

test('a navigation that is paused as its page loads says so', async () => {
  await agent.open('Before');
  const { cdp } = await attachAsAgent();
  await expect(agent.open('<script>debugger</script>After')).rejects.toThrow(
    /^paused: Tab t1 is paused in a debugger\./,
  );
  await cdp.send('Debugger.resume');
  await expect.poll(snapshotOrError).toContain('After');
});

test("the person's debugger sees one tab, stays through a take-over, and is no agent's to get", async () => {
  await agent.open(BUTTON);
  const person = personAt(agent.runtime);
  const address = { session: person.session.id, tab: person.tab.id };
  expect((await agent.runtime.rest('POST', '/v1/tools/panel_debug_url', address)).status).toBe(403);
  await agent.call('browser_page', { action: 'open', url: agent.site.page('Other') });

  const { data } = await person.run('panel_debug_url', {});
  const greeting = await (await fetch(`${agent.runtime.origin}/json/version`)).text();
  expect(greeting).not.toContain('token');
  const { context, cdp } = await attach(data!.cdpUrl as string);
  expect(context.pages()).toHaveLength(1);
  await person.tab.cdp.send('Runtime.evaluate', { expression: 'document.title = location.hash = "${command:quit}"' });
  const told = async () => JSON.stringify(await cdp.send('Target.getTargetInfo'));
  await expect.poll(told).toContain('"title":"$%7Bcommand:quit}"');
  expect(await told()).not.toContain('${');
  await person.takeOver();
  await person.click(20, 20);
  await expect.poll(() => person.tab.pauses.size).toBe(1);
  await cdp.send('Debugger.resume');
  await expect.poll(() => person.tab.pauses.size).toBe(0);
});
