import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import { useAgent } from '../support/agent';

const agent = useAgent();

function asPerson(command: string) {
  const [session] = agent.runtime.sessions.all;
  return agent.runtime.pipeline.run(PERSON, command, { session: session.id, tab: session.tabs[0].id });
}

test("a person's screenshot and Markdown leave what the agent has yet to be told", async () => {
  await agent.open('<body style="background:blue"><h1>Before</h1>');
  const [tab] = agent.runtime.sessions.all[0].tabs;
  const expression = 'document.body.append("Added since"); setTimeout(() => { throw new Error("Snapped") })';
  await tab.cdp.send('Runtime.evaluate', { expression });
  await expect.poll(() => tab.notices.has('exception')).toBe(true);
  const { seen } = tab;

  const { data: shot } = await asPerson('panel_screenshot');
  const { width, height, data } = PNG.sync.read(Buffer.from(shot!.base64 as string, 'base64'));
  expect([width, height, ...data.subarray(0, 3)]).toEqual([1280, 720, 0, 0, 255]);
  expect((await asPerson('panel_markdown')).data).toEqual({ markdown: '# Before\n\nAdded since' });

  expect(tab.seen).toBe(seen);
  const next = await agent.snapshot({ mode: 'diff' });
  expect(next).toContain('Added since');
  expect(next).toContain('Snapped');
});

test("a person's Markdown is whole, and expires no cursor of the agent's", async () => {
  await agent.open(`${'<p>A line of the long page, with enough words in it.</p>'.repeat(1000)}<p>The end.</p>`);
  const cursor = /cursor\D+(\d+\.\d+)/.exec(await agent.call('browser_extract'))![1];
  for (let copies = 0; copies < 5; copies++) {
    expect((await asPerson('panel_markdown')).data!.markdown).toMatch(/The end\.$/);
  }
  expect(await agent.call('browser_extract', { cursor })).toContain('A line of the long page');
});

test.each(['screenshot', 'markdown', 'open_session', 'close_session', 'cdp_url', 'delete_profile'])(
  'panel_%s is refused to an agent',
  (name) => expect(agent.call(`panel_${name}`)).rejects.toThrow(/^forbidden/),
);
