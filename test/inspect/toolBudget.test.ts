import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/registry';
import { toolListing } from '../../src/faces/mcp/toolListing';

test('the tools for inspecting and for state stay within their share of the tool list', () => {
  const costs = toolListing(COMMANDS, 'all')
    .filter(({ name }) => /^browser_(inspect|evaluate|fetch|storage|emulate|page_tools)$/.test(name))
    .map(({ name, description, inputSchema }) => countTokens(JSON.stringify({ name, description, inputSchema })));
  expect(costs).toHaveLength(6);
  expect(
    costs.reduce((sum, cost) => sum + cost),
    costs.join(' + '),
  ).toBeLessThanOrEqual(1130);
});
