import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const BUTTON = `<button onclick="this.after('Pressed')">Press</button>`;
const escaped = (html: string) => html.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
const sameSite = (html: string, more = '') => `<iframe src="${agent.site.page(html)}" ${more}></iframe>`;
const crossSite = (html: string, more = '') =>
  `<iframe src="${agent.site.crossSite(agent.site.page(html))}" ${more}></iframe>`;
const inline = (html: string, more = '') => `<iframe srcdoc="${escaped(html)}" ${more}></iframe>`;
const tall = '<div style="height:1500px"></div>';

describe('a control is seen and clicked inside', () => {
  test.each<[string, () => string]>([
    ['a same-site frame', () => sameSite(BUTTON)],
    ['a cross-site frame', () => crossSite(BUTTON)],
    ['a sandboxed frame', () => inline(BUTTON, 'sandbox="allow-scripts"')],
    ['an inline frame in a cross-site one', () => crossSite(inline(BUTTON, 'width=200 height=80'))],
    ['three frames of alternating sites', () => crossSite(sameSite(crossSite(BUTTON)), 'width=500 height=400')],
    ['a frame with border and padding', () => crossSite(BUTTON, 'style="margin:90px;border:40px solid;padding:50px"')],
    ['a scaled frame', () => crossSite(`<p>Text</p>${BUTTON}`, 'style="margin:200px;transform:scale(.5)"')],
    ['a zoomed frame', () => crossSite(`<p>Text<p>More<p>${BUTTON}`, 'style="margin:60px;zoom:1.6"')],
    ['a rotated frame', () => crossSite(BUTTON, 'style="margin:200px;transform:rotate(180deg)"')],
    ['a scrolled frame far down the page', () => tall + crossSite(tall + BUTTON) + tall],
    ['a frame in a closed shadow root', () => `<div><template shadowrootmode="closed">${crossSite(BUTTON)}</template>`],
    ['a closed shadow root in a frame', () => crossSite(`<div><template shadowrootmode="closed">${BUTTON}</template>`)],
    ['a frameset', () => `<frameset cols="50%,50%"><frame src="about:blank"><frame src="${agent.site.page(BUTTON)}">`],
    ['an object element', () => `<object type="text/html" data="${agent.site.page(BUTTON)}"></object>`],
    [
      'a frame that a script wrote',
      () =>
        `<iframe id=f></iframe><script>f.contentDocument.write(${JSON.stringify(BUTTON)});f.contentDocument.close()</script>`,
    ],
  ])('%s', async (_kind, markup) => {
    const snapshot = await agent.open(markup());
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Press') })).toContain('+ Pressed');
  });
});

test("a frame's content stands where the frame does", async () => {
  const snapshot = await agent.open(`<p>Before</p>${crossSite('<p>Inside', 'title="Card"')}<p>After</p>`);
  expect(pageText(snapshot)).toBe('Before\nframe "Card" [e]\nInside\n(end of frame)\nAfter');
});

test('hidden frames are left out', async () => {
  const hidden = ['hidden', 'style="opacity:0"', 'width=0 height=0 style="border:0"'];
  const snapshot = await agent.open(`<p>Shown</p>${hidden.map((how) => crossSite('<p>Secret', how)).join('')}`);
  expect(pageText(snapshot)).toBe('Shown');
});

test('what covers a frame is named, and the click is held back', async () => {
  const veil = '<div style="position:absolute;inset:0;background:#0008">Accept cookies first</div>';
  const snapshot = await agent.open(crossSite(BUTTON) + veil);
  await expect(agent.act({ action: 'click', ref: refOf(snapshot, 'Press') })).rejects.toThrow(
    /^covered.*Accept cookies first/,
  );
  expect(await agent.snapshot()).not.toContain('Pressed');
});

test('a field in a cross-site frame is filled, and found by its text', async () => {
  await agent.open(crossSite(`<label>Card <input oninput="out.textContent='Got '+value"></label><p id=out>`));
  expect(await agent.act({ action: 'fill', text: 'Card', value: '4242' })).toContain('+ Got 4242');
});

test('a link in a frame shows its new document, and the old refs are refused', async () => {
  const next = agent.site.page('<h1>Second step</h1>');
  const snapshot = await agent.open(crossSite(`<a href="${next}">Go on</a>${BUTTON}`));
  expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Go on') })).toContain('+ # Second step');
  await expect(agent.act({ action: 'click', ref: refOf(snapshot, 'Press') })).rejects.toThrow(/^stale_ref/);
});

test('a frame whose server never answers does not hold up the page', async () => {
  const silent = agent.site.crossSite(agent.site.route('/silent-frame', () => undefined));
  const snapshot = await agent.open(`<iframe src="${silent}"></iframe>${BUTTON}`);
  expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Press') })).toContain('+ Pressed');
});
