import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { placeOfScript, placesOfStack } from '../../src/locate/scriptPlaces';
import { placeOfStyle } from '../../src/locate/stylePlaces';
import { formatPlace, isOwnPlace } from '../../src/protocol/sourcePlace';
import { useAgent } from '../support/agent';
import { BUGS, startShop } from './support/shop';

const agent = useAgent();

describe.each(['dev', 'build'] as const)('the shop as a Vite %s', (mode) => {
  let shop: Awaited<ReturnType<typeof startShop>>;
  const tab = () => agent.runtime.sessions.all[0]!.tabs[0]!;
  beforeAll(async () => {
    shop = await startShop(join(agent.runtime.root, mode), mode);
    await agent.call('browser_navigate', { url: shop.url });
    await agent.act({ action: 'wait', value: 'Apply coupon' });
  });
  afterAll(async () => {
    await shop.close();
    await rm(shop.folder, { recursive: true });
  });

  test('a stack and a bare script id lead to the workspace', async () => {
    await agent.act({ action: 'click', text: 'Apply coupon' });
    const { stack } = tab()
      .console.entries.after(0)
      .findLast(({ source }) => source === 'exception')!;
    const own = (await placesOfStack(tab(), stack)).filter(isOwnPlace).map(formatPlace);
    expect(own.slice(0, 2)).toEqual([
      expect.stringMatching(`^${mode}/${BUGS.thrown}:\\d+ \\| const share = coupon.percent / 100;$`),
      expect.stringContaining(`${mode}/${BUGS.thrownFrom}:`),
    ]);
    expect(formatPlace(await placeOfScript(tab(), { ...stack[0]!, url: undefined }))).toBe(own[0]);
  });

  test('a declaration and a selector lead to the style sheet', async () => {
    const { cdp } = tab();
    const headers: Protocol.CSS.CSSStyleSheetHeader[] = [];
    cdp.on('CSS.styleSheetAdded', ({ header }) => headers.push(header));
    const { root } = await cdp.send('DOM.getDocument', {});
    await cdp.send('CSS.enable');
    const { nodeId } = await cdp.send('DOM.querySelector', { nodeId: root.nodeId, selector: '.banner' });
    const { rule } = (await cdp.send('CSS.getMatchedStylesForNode', { nodeId })).matchedCSSRules!.at(-1)!;
    const header = headers.find(({ styleSheetId }) => styleSheetId === rule.styleSheetId)!;
    const placeOf = async ({ startLine: line, startColumn: column }: Protocol.CSS.SourceRange) =>
      formatPlace(await placeOfStyle(tab(), header, { line, column }));
    const declaration = rule.style.cssProperties.find(({ name }) => name === 'min-width')!;
    const how = mode === 'build' ? ' (by search)' : '';
    expect(await placeOf(declaration.range!)).toBe(`${mode}/${BUGS.overflow}:3${how} | min-width: 600px;`);
    expect(await placeOf(rule.selectorList.selectors[0]!.range!)).toBe(
      `${mode}/${BUGS.overflowRule}:1${how} | .banner {`,
    );
    await cdp.send('CSS.disable');
  });
});
