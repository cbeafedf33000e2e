import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { locatorCode } from '../../src/recording/playwright/literals';
import type { RunStep } from '../../src/store/runFormat';
import { launchViewer } from '../support/viewer';
import { useTracingAgent } from './tracing';

const { agent } = useTracingAgent();
let viewer: Browser;
beforeAll(async () => void (viewer = await launchViewer()));
afterAll(() => viewer.close());

/** The source of the locator of each element that has a ref, once Playwright has found that very element by it. */
async function locatorsOf(html: string): Promise<string[]> {
  const url = agent.site.page(html);
  const refs = [...(await agent.call('browser_navigate', { url })).matchAll(/[[(](e\d+)[\])]/g)].map(([, ref]) => ref);
  await agent.act(...refs.map((ref) => ({ action: 'hover', ref })));
  const session = agent.runtime.sessions.all[0].id;
  const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_trace', { action: 'list', session });
  const codes = (body.steps as RunStep[]).slice(1).map(({ target }) => locatorCode('page', target!));
  expect(codes).toHaveLength(refs.length);

  const page = await viewer.newPage();
  await page.goto(url);
  const placeOf =
    '(e) => { const p = []; for (e = e.control ?? e; e; e = e.parentNode ?? e.host) p.push([...(e.parentNode?.childNodes ?? [])].indexOf(e)); return p.join("/") + location.pathname; }';
  for (const [index, code] of codes.entries()) {
    const locator = (new Function('page', `return ${code}`) as (page: Page) => Locator)(page);
    expect([code, await locator.count()]).toEqual([code, 1]);
    const expression = `(${placeOf})(element)`;
    const place = await locator.evaluate((element, source) => (0, eval)(source)(element), placeOf);
    expect(await agent.call('browser_evaluate', { ref: refs[index], expression }), code).toContain(place);
  }
  await page.close();
  return codes.map((code) => code.replace(/^page\./, ''));
}

test('controls are named as Playwright names them', async () => {
  const codes = await locatorsOf(`
    <style>.icon::before { content: "\\e901" } .more::after { content: " »" } #all::before { content: "All" } .up { text-transform: uppercase }</style>
    <button>Save</button><button>Save all</button>
    <button class="icon">Print</button><a href="/m" class="more">More</a><button class="up">quiet</button>
    <button><div>Two</div><div>lines</div></button><button>Half<span hidden> hidden</span><b>way</b></button>
    <a href="/h"><img alt="Home" width="20" height="20"></a>
    <button><svg width="10" height="10"><title>Zoom</title></svg></button>
    <button title="Settings" style="width:20px;height:20px"></button>
    <span id="w">Width</span><span id="u">in mm</span><input aria-labelledby="w u" type="number">
    <label>E-mail <input type="email"></label><label for="p">Password</label><input id="p" type="password">
    <input placeholder="Search the shop"><input data-testid="promo"><input name="nameless">
    <label>Size <select><option>S<option>M</select></label><label>Born <input type="date"></label>
    <input type="submit"><label>Photo <input type="file"></label>
    <details><summary>Terms</summary></details><div style="cursor:pointer">One suitcase</div>
    <div role="tab" tabindex="0">It's "new"</div><div contenteditable aria-label="Note">x</div>
    <label><input type="checkbox" style="position:absolute;width:1px;height:1px;opacity:0">Drawn box</label>
    <a href="/o">Order 8f3a21c9 details</a><input type="checkbox" id="all" style="appearance:none;width:30px;height:20px">`);
  expect(codes).toEqual([
    "getByRole('button', { name: 'Save', exact: true })",
    "getByRole('button', { name: 'Save all' })",
    "getByRole('button', { name: 'Print' })",
    "getByRole('link', { name: 'More »' })",
    "getByRole('button', { name: 'quiet' })",
    "getByRole('button', { name: 'Two lines' })",
    "getByRole('button', { name: 'Half way' })",
    "getByRole('link', { name: 'Home' })",
    "getByRole('button', { name: 'Zoom' })",
    "getByRole('button', { name: 'Settings' })",
    "getByRole('spinbutton', { name: 'Width in mm' })",
    "getByRole('textbox', { name: 'E-mail' })",
    "getByLabel('Password')",
    "getByPlaceholder('Search the shop')",
    "getByTestId('promo')",
    `locator('input[name="nameless"]')`,
    "getByRole('combobox', { name: 'Size' })",
    "getByLabel('Born')",
    "getByRole('button', { name: 'Submit' })",
    "getByLabel('Photo')",
    "getByText('Terms')",
    "getByText('One suitcase')",
    `getByRole('tab', { name: 'It\\'s "new"' })`,
    "getByLabel('Note')",
    "getByText('Drawn box')",
    "getByRole('link', { name: 'details' })",
    "locator('#all')",
  ]);
});

test('namesakes are told apart by their row, region or frame, and by position only as a last resort', async () => {
  const frame = agent.site.page('<button>Pay</button>');
  const codes = await locatorsOf(`
    <nav><a href="/a">Help</a></nav><footer><a href="/a">Help</a></footer>
    <ul><li><input type="checkbox"> <b>Milk</b> <button>Delete</button><li><input type="checkbox"> Milk powder <button>Delete</button></ul>
    <div class="card"><h3>Tent</h3><button>Buy</button></div><div class="card"><h3>Stove</h3><button>Buy</button></div>
    <table><tr><td>Order 1001<td><button>Open</button><tr><td>Order 1002<td><button>Open</button></table>
    <p><button>Twin</button><button>Twin</button></p>
    <div id="host"><template shadowrootmode="open"><button>Inside</button></template></div>
    <button>Pay</button><iframe title="Payment" src="${frame}"></iframe>
    <form><input name="querySelectorAll" aria-label="Odd"><input name="children" aria-label="Kids"></form>`);
  expect(codes).toEqual(
    expect.arrayContaining([
      "getByRole('navigation').getByRole('link', { name: 'Help' })",
      "getByRole('listitem').filter({ hasText: 'Milk powder' }).getByRole('checkbox')",
      "getByRole('listitem').filter({ has: page.getByText('Milk', { exact: true }) }).getByRole('checkbox')",
      "locator('.card').filter({ hasText: 'Stove' }).getByRole('button', { name: 'Buy' })",
      "getByRole('row').filter({ has: page.getByText('Order 1002', { exact: true }) }).getByRole('button', { name: 'Open' })",
      "getByRole('button', { name: 'Twin' }).nth(1)",
      "getByRole('button', { name: 'Inside' })",
      `locator('iframe[title="Payment"]').contentFrame().getByRole('button', { name: 'Pay' })`,
    ]),
  );
});
