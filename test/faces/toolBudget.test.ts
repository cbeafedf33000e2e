import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { useAgent } from '../support/agent';

describe.each([
  ['all', 3500],
  ['core', 1500],
] as const)('with tools set to %s', (tools, budget) => {
  const agent = useAgent({ tools });

  test(`the tool list costs at most ${budget} tokens`, async () => {
    const listed = (await agent.client.listTools()).tools;
    expect(listed.map(({ name }) => name)).toEqual(expect.arrayContaining(['browser_navigate', 'browser_act']));
    expect(listed.some(({ name }) => name === 'browser_storage')).toBe(tools === 'all');
    expect(countTokens(JSON.stringify(listed))).toBeLessThanOrEqual(budget);
  });

  test('a tool outside the core can be called', async () => {
    expect(await agent.call('browser_session', { action: 'list' })).toBe('No sessions are open.');
  });
});
