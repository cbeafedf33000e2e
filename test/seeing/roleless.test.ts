import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';

const agent = useAgent();
const TILES = '<div id=box><div class=tile data-n=1>Small</div><div class=tile data-n=2>Large</div></div>';
const LIST = '<ul id=box><li>Small</li><li>Large</li></ul>';
const page = (markup: string, script: string) =>
  `<h1>Sizes</h1>${markup}<p id=out></p><script>const pick = (e) => out.textContent = 'Picked ' + e.textContent; ${script}</script>`;

describe('a control with no role gets a ref', () => {
  test.each([
    ['by its own click listener', TILES, `for (const t of box.children) t.addEventListener('click', () => pick(t))`],
    ['by a handler property', TILES, `for (const t of box.children) t.onmousedown = () => pick(t)`],
    ['by a pointer listener', TILES, `for (const t of box.children) t.addEventListener('pointerup', () => pick(t))`],
    [
      'by a pointer cursor',
      `<style>.tile{cursor:pointer}</style>${TILES}`,
      `addEventListener('click', (e) => pick(e.target))`,
    ],
    ['by delegation to a list', LIST, `box.onclick = (e) => pick(e.target)`],
    ['by delegation to like children', TILES, `box.addEventListener('click', (e) => pick(e.target))`],
    ['by delegation through a helper', TILES, `const on = (e) => pick(e.target); box.onclick = (e) => on(e)`],
    ['by closest on the document', TILES, `document.addEventListener('click', (e) => pick(e.target.closest('.tile')))`],
    ['by closest on the window', TILES, `addEventListener('click', (e) => pick(e.target.closest('[data-n]')))`],
    ['by a data attribute on the body', TILES, `document.body.onclick = (e) => e.target.dataset.n && pick(e.target)`],
    [
      'by a class name on the document',
      TILES,
      `document.onclick = (e) => e.target.className === 'tile' && pick(e.target)`,
    ],
    ['by a tag name on the document', LIST, `document.onclick = (e) => e.target.tagName === 'LI' && pick(e.target)`],
    ['by a destructured target', TILES, `document.onclick = ({ target: t }) => t.dataset.n && pick(t)`],
    [
      'by a selector that a helper keeps',
      TILES,
      `const on = (selector, use) => document.addEventListener('click', (e) => { const t = e.target.closest(selector); if (t) use(t); }); on('.tile', pick)`,
    ],
    [
      'by a tab stop',
      TILES.replaceAll('class', 'tabindex=0 class'),
      `const any = (e) => pick(e.target); document.onclick = (e) => any(e)`,
    ],
    ['by an anchor without an address', '<a onclick="pick(this)">Small</a> <a onclick="pick(this)">Large</a>', ''],
  ])('%s', async (_kind, markup, script) => {
    const snapshot = await agent.open(page(markup, script));
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Large') })).toContain('+ Picked Large');
  });

  test('on page after page, as the browser collects its garbage', async () => {
    for (let round = 0; round < 30; round++) {
      expect(await agent.open(page(LIST, `box.onclick = (e) => pick(e.target)`))).toContain('clickable "Large"');
    }
  });

  test('when its listener comes after the first snapshot', async () => {
    await agent.open(page(`${TILES}<button id=b>Arm</button>`, `b.onclick = () => box.lastChild.onclick = () => {}`));
    expect(pageText(await agent.act({ action: 'click', text: 'Arm' }))).toContain('+ clickable "Large" [e]');
  });

  test('by delegation through jQuery', async () => {
    const markup = library(agent.site, 'jquery') + TILES;
    const snapshot = await agent.open(page(markup, `$(document).on('click', '.tile', (e) => pick(e.currentTarget))`));
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Large') })).toContain('+ Picked Large');
  });

  test('as a row of a table', async () => {
    const table = '<table id=box><tr><td>Tea<td>3<tr><td>Rye<td>4</table>';
    const snapshot = await agent.open(page(table, `box.onclick = (e) => pick(e.target.closest('tr'))`));
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Rye | 4') })).toContain('+ Picked Rye4');
  });

  test('as a card, whose own buttons stay apart', async () => {
    const card = `<div id=c style="width:200px;text-align:center">Lamp<br><button onclick="event.stopPropagation();pick(this)" style="width:190px;height:60px">Buy</button></div>`;
    const snapshot = await agent.open(page(card, `c.onclick = () => out.textContent = 'Opened'`));
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Lamp') })).toContain('+ Opened');
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Buy') })).toContain('+ Picked Buy');
  });
});

describe('plain content gets none', () => {
  test.each([
    [
      'under a listener that closes menus',
      `document.addEventListener('click', (e) => { if (!e.target.closest('.tile')) out.hidden = true; })`,
    ],
    ['under an analytics listener', `document.body.addEventListener('click', () => console.log('click'))`],
  ])('%s', async (_kind, script) => {
    expect(pageText(await agent.open(page(TILES, script)))).toBe('# Sizes\nSmall\nLarge');
  });
});

test('what can be dragged or dropped on gets a ref', async () => {
  const snapshot = await agent.open(`<p draggable=true>Card</p><p style="cursor:grab">Handle</p><p ondrop="">Bin</p>`);
  expect(pageText(snapshot)).toMatch(/^draggable "Card" \[e\]\ndraggable "Handle" \[e\]\ndroptarget "Bin" \[e\]/);
});

test('a drop target is named by its caption, never by an item in it', async () => {
  const snapshot = await agent.open(`<h2>Done</h2><ul ondrop=""><li draggable=true>Fix the gate</ul>`);
  expect(pageText(snapshot)).toBe('## Done\ndroptarget "Done" [e]\ndraggable "Fix the gate" [e]');
});

describe('a styled checkbox is one control, and can be checked', () => {
  const box = '<span style="display:inline-block;width:16px;height:16px;border:1px solid"></span>';
  const input = (style: string) =>
    `<input type=checkbox id=c style="${style}" onchange="out.append('Now ' + checked)">`;
  test.each([
    ['not displayed', `<label>${input('display:none')}${box} Agree</label>`],
    ['clipped away', `${input('position:absolute;clip:rect(0 0 0 0)')}<label for=c>${box} Agree</label>`],
    ['off screen', `${input('position:absolute;left:-9999px')}<label for=c>Agree</label>`],
    ['transparent over a drawing', `<div>${input('position:absolute;opacity:0')}${box} Agree</div>`],
    ['under its drawing', `<label>${input('position:absolute;z-index:-1')}${box} Agree</label>`],
    [
      'under a drawing that takes its clicks',
      `<div>${input('position:absolute;z-index:-1').replace('id=c', 'id=c aria-label=Agree')}<span onclick="c.click()" style="display:inline-block;width:24px;height:24px"></span></div>`,
    ],
    [
      'drawn by an empty label',
      `${input('display:none').replace('id=c', 'id=c aria-label=Agree')}<label for=c>${box}</label>`,
    ],
    [
      'made of ARIA',
      `<div role=checkbox aria-checked=false onclick="ariaChecked=true;out.append('Now true')">${box} Agree</div>`,
    ],
  ])('%s', async (_kind, markup) => {
    const snapshot = await agent.open(`${markup}<p id=out></p>`);
    expect(snapshot.match(/checkbox/g)).toHaveLength(1);
    const reply = pageText(await agent.act({ action: 'check', ref: refOf(snapshot, 'Agree') }));
    expect(reply).toContain('~ checkbox "Agree" [e] checked');
    expect(reply).toContain('+ Now true');
  });
});
