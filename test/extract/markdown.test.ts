import { expect, test } from 'vitest';
import { pageText, useAgent } from '../support/agent';

const agent = useAgent();

test('gives a page as Markdown', async () => {
  await agent.open('<h1>Tides</h1><p>See <a href="/t">the table</a>.<span hidden>Unseen</span></p>');
  expect(pageText(await agent.call('browser_extract'))).toBe(`# Tides\n\nSee [the table](${agent.site.origin}/t).`);
});
