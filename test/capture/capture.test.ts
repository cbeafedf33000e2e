import { readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import puppeteer from 'puppeteer-core';
import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();

const RED = 'ff0000';
const BLUE = '0000ff';
const WHITE = 'ffffff';
const BARE = '<style>body { margin: 0 } html { scrollbar-width: none }</style>';
const block = (height: number, colour: string) => `<div style="height:${height}px;background:#${colour}"></div>`;
const TARGET = `<div role="button" aria-label="Target" style="width:120px;height:80px;background:#${RED}"></div>`;

function pictureOf(bytes: Buffer) {
  const { width, height, data } = PNG.sync.read(bytes);
  const at = (x: number, y: number) => data.toString('hex', (y * width + x) * 4, (y * width + x) * 4 + 3);
  return { size: [width, height], at, corners: [at(0, 0), at(width - 1, height - 1)] };
}

async function capture(input: Record<string, unknown> = {}) {
  const { content, isError } = await agent.result('browser_capture', { format: 'png', ...input });
  const [{ text }, image] = content as [{ text: string }, { data: string }];
  if (isError) throw new Error(text);
  return { text, ...pictureOf(Buffer.from(image.data, 'base64')) };
}

/** Unlike `agent.open`, this does not wait for a page with no text to show some. */
const openLoaded = (html: string) => agent.call('browser_navigate', { url: agent.site.page(html), waitUntil: 'load' });

test('the default is a JPEG of the viewport, and no file', async () => {
  await agent.open('<h1>Hello</h1>');
  const [, image] = (await agent.result('browser_capture')).content as { mimeType: string; data: string }[];
  expect(image.mimeType).toBe('image/jpeg');
  expect(Buffer.from(image.data, 'base64').toString('hex', 0, 2)).toBe('ffd8');
  expect(await readdir(agent.runtime.root)).toEqual([]);
});

test('the viewport is where the page is scrolled to, and the full page leaves it there', async () => {
  await openLoaded(BARE + block(1500, RED) + block(1500, BLUE));
  await agent.act({ action: 'scroll', value: 'bottom' });
  expect(await capture({ fullPage: true })).toMatchObject({ size: [1280, 3000], corners: [RED, BLUE] });
  expect(await capture()).toMatchObject({ size: [1280, 720], corners: [BLUE, BLUE] });
});

test('a right-to-left page that is wider than the viewport', async () => {
  const snapshot = await agent.open(
    `<html dir="rtl">${BARE}<div style="width:2000px;height:900px;background:#${BLUE}">${TARGET}</div>`,
  );
  expect(await capture({ ref: refOf(snapshot, 'Target') })).toMatchObject({ size: [120, 80], corners: [RED, RED] });
  const whole = await capture({ fullPage: true });
  expect([whole.size, whole.at(0, 0), whole.at(1999, 0)]).toEqual([[2000, 900], BLUE, RED]);
  expect((await capture()).at(1279, 0)).toBe(RED);
});

test('a huge page is cut, and scrolling reaches the rest', async () => {
  await openLoaded(BARE + block(100_000, RED) + block(100_000, BLUE));
  const top = await capture({ fullPage: true });
  expect(top).toMatchObject({ size: [1280, 7680], corners: [RED, RED] });
  expect(top.text).toContain('The whole is 1280x200000');
  await agent.act({ action: 'scroll', value: 'bottom' });
  expect((await capture({ fullPage: true })).corners).toEqual([BLUE, BLUE]);
});

test('a picture too heavy for a model is scaled down', async () => {
  await openLoaded(`${BARE}<canvas id="c" width="1280" height="1500"></canvas><script>
    const noise = new ImageData(1280, 1500);
    noise.data.forEach((_, at) => (noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256));
    c.getContext('2d').putImageData(noise, 0, 0)</script>`);
  const { text, size } = await capture({ fullPage: true });
  expect(text).toMatch(/scaled to \d+%/);
  expect(size[0]).toBeLessThan(1280);
});

describe('an element', () => {
  const far = `${BARE}${block(2000, BLUE)}${TARGET}${block(2000, BLUE)}`;
  const framed = (url: string) =>
    `${block(1500, BLUE)}<iframe style="border:7px solid;padding:5px" src="${url}"></iframe>`;

  test.each([
    ['far down the page', () => far],
    ['on a page that scrolls smoothly', () => `<style>html{scroll-behavior:smooth}</style>${far}`],
    ['in a scroller', () => `${block(1500, BLUE)}<div style="height:200px;overflow:auto">${far}</div>`],
    ['that is fixed', () => `${block(3000, BLUE)}<div style="position:fixed;right:9px;bottom:9px">${TARGET}</div>`],
    ['in a frame', () => framed(agent.site.page(far))],
    ['in a frame of another site', () => framed(agent.site.crossSite(agent.site.page(far)))],
  ])('%s', async (_where, html) => {
    const ref = refOf(await openLoaded(html()), 'Target');
    expect(await capture({ ref })).toMatchObject({ size: [120, 80], corners: [RED, RED] });
  });

  test('taller than the viewport is whole; taller than its scroller, it is the part that shows', async () => {
    const tall = (name: string) => `<section aria-label="${name}" style="width:99px">x${block(2000, RED)}</section>`;
    const snapshot = await agent.open(`${tall('Free')}<div style="height:200px;overflow:auto">${tall('Held')}</div>`);
    const free = await capture({ ref: refOf(snapshot, 'Free') });
    expect([free.size[1] > 2000, free.corners[1]]).toEqual([true, RED]);
    const held = await capture({ ref: refOf(snapshot, 'Held') });
    expect(held.size).toEqual([99, 200]);
    expect(held.text).toContain('shows only this part');
  });

  test('that is hidden or gone is refused', async () => {
    const snapshot = await agent.open(
      '<button onclick="this.hidden = true">Hide</button><button onclick="this.remove()">Drop</button>',
    );
    await agent.act({ action: 'click', text: 'Hide' }, { action: 'click', text: 'Drop' });
    await expect(capture({ ref: refOf(snapshot, 'Hide') })).rejects.toThrow(/^not_visible/);
    await expect(capture({ ref: refOf(snapshot, 'Drop') })).rejects.toThrow(/^stale_ref/);
  });
});

describe('marks', () => {
  test('follow a control that moves when the whole page is drawn without its scrollbar', async () => {
    await openLoaded(`<body style="margin:0;height:2000px;background:#fff">
      <button style="position:absolute;top:100px;right:0;width:200px;height:100px;border:0;background:#00f" aria-label=Go></button>`);
    const { size, at } = await capture({ marks: true, fullPage: true });
    const left = size[0] - 200;
    expect([at(left - 15, 170), at(left + 10, 170)]).toEqual(['ffffff', '0000ff']);
    expect(['ffffff', '0000ff']).not.toContain(at(left, 170));
  });

  const placed = (name: string, x: number, y: number) =>
    `<div role="button" aria-label="${name}" style="position:absolute;left:${x}px;top:${y}px;width:100px;height:50px"></div>`;

  test('are drawn on the controls in the picture, and only there', async () => {
    const frame = agent.site.crossSite(agent.site.page(placed('Framed', 20, 30) + placed('Out of frame', 20, 500)));
    const snapshot =
      await openLoaded(`${BARE}${placed('Near', 100, 100)}${placed('Far', 100, 1500)}${placed('Covered', 700, 100)}
      <div style="position:absolute;left:650px;top:50px;width:200px;height:200px;background:white"></div>
      <iframe src="${frame}" style="position:absolute;left:300px;top:300px;border:0"></iframe>`);
    const marked = await capture({ marks: true });
    expect(pageText(marked.text)).toBe('button "Near" [e]\nbutton "Framed" [e]');
    expect(refOf(marked.text, 'Near')).toBe(refOf(snapshot, 'Near'));
    expect([marked.at(100, 125), marked.at(320, 355)]).not.toContain(WHITE);
    expect([marked.at(150, 125), marked.at(700, 125)]).toEqual([WHITE, WHITE]);

    await agent.act({ action: 'scroll', value: 'bottom' });
    const whole = await capture({ marks: true, fullPage: true });
    expect([whole.at(100, 125), whole.at(100, 1525)]).not.toContain(WHITE);
    expect((await capture({ fullPage: true })).at(100, 1525)).toBe(WHITE);
  });
});

describe('a file', () => {
  const save = (path: string, more = {}) => agent.result('browser_capture', { path, ...more });
  const refusal = (path: string, more = {}) => agent.call('browser_capture', { path, ...more }).catch(String);

  test('takes its format from its name, and is never replaced', async () => {
    await openLoaded(BARE + block(720, RED));
    expect((await save('shots/a.PNG')).content).toHaveLength(1);
    await agent.open('Another page');
    expect(await refusal('shots/a.PNG')).toMatch(/invalid_input.*exists already/);
    expect(pictureOf(await readFile(join(agent.runtime.root, 'shots/a.PNG'))).corners).toEqual([RED, RED]);
  });

  test('stays inside the roots, under a name that fits', async () => {
    await symlink(agent.runtime.folder, join(agent.runtime.root, 'out'));
    expect(await refusal('../a.png')).toContain('blocked_by_policy');
    expect(await refusal('out/a.png')).toContain('blocked_by_policy');
    expect(await refusal('package.json')).toContain('has to end in .jpg, .png or .pdf');
    expect(await refusal('a.png', { format: 'pdf' })).toContain('has to end in .pdf');
  });

  test('is not needed for a PDF over REST', async () => {
    const input = { session: agent.runtime.sessions.all[0].id, format: 'pdf' };
    const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_capture', input);
    expect(Buffer.from(body.base64, 'base64').toString('latin1', 0, 5)).toBe('%PDF-');
  });
});

test('under the emulation of a raw CDP client, a reply still has CSS pixels', async () => {
  const { body } = await agent.runtime.rest('POST', '/v1/sessions', {});
  const rest = async (name: string, input: object) =>
    (await agent.runtime.rest('POST', `/v1/tools/${name}`, { session: body.id, ...input })).body;
  const url = agent.site.page(BARE + TARGET);
  await rest('browser_navigate', { url });
  const browser = await puppeteer.connect({ browserWSEndpoint: body.cdpUrl, defaultViewport: null });
  const page = (await browser.pages()).find((candidate) => candidate.url() === url)!;
  await page.setViewport({ width: 400, height: 600, deviceScaleFactor: 2 });
  const inline = pictureOf(Buffer.from((await rest('browser_capture', { format: 'png' })).image.base64, 'base64'));
  await browser.disconnect();
  expect([inline.size, inline.at(118, 78), inline.at(122, 82)]).toEqual([[400, 600], RED, WHITE]);
});

test.each([
  ['a page made for phones', '<meta name="viewport" content="width=device-width">', 390],
  ['a page that the phone shrinks', '', 980],
])('on a dense screen, %s has CSS pixels in a reply and all in a file', async (_kind, head, width) => {
  await agent.call('browser_emulate', { device: 'iPhone 13' });
  try {
    const snapshot = await agent.open(head + BARE + TARGET + block(3000, BLUE));
    for (const shot of [await capture(), await capture({ fullPage: true })]) {
      expect([shot.size[0], shot.at(112, 40), shot.at(128, 40)]).toEqual([width, RED, WHITE]);
    }
    expect((await capture({ ref: refOf(snapshot, 'Target') })).size).toEqual([120, 80]);
    await agent.call('browser_capture', { path: `phone${width}.png` });
    expect(pictureOf(await readFile(join(agent.runtime.root, `phone${width}.png`))).size[0]).toBe(1170);
  } finally {
    await agent.call('browser_emulate', { reset: true });
  }
});

describe('never hangs', () => {
  test('on a tab in the background', async () => {
    await openLoaded(BARE + block(720, RED));
    const opened = await agent.call('browser_page', {
      action: 'open',
      url: agent.site.page(`${BARE}${block(720, BLUE)}Front`),
    });
    // It stops drawing only once it has been idle, so it is asked several times.
    for (const input of [{}, {}, { marks: true }, {}, { fullPage: true }, {}]) {
      const { corners, text } = await capture({ tab: 't1', ...input });
      expect(corners).toEqual([RED, RED]);
      expect(text).not.toContain('last drawn');
    }
    await agent.call('browser_page', { action: 'close', tab: /\bt\d+/.exec(opened)?.[0] });
  });

  test('on a dialog', async () => {
    await agent.open('<button onclick="alert(1)">Ask</button>');
    await agent.act({ action: 'click', text: 'Ask' });
    await expect(capture()).rejects.toThrow(/^dialog_open/);
  });

  test('on a page that is stuck: it gives the last frame', async () => {
    // The page's thread waits for an answer that comes only when the test is over.
    let go = () => {};
    let release = () => {};
    const start = agent.site.route('/start', (_request, response) => (go = () => response.end()));
    const stuck = agent.site.route('/stuck', (_request, response) => (release = () => response.end()));
    await openLoaded(`${BARE}${block(720, RED)}<script>fetch('${start}').then(() => {
      const request = new XMLHttpRequest(); request.open('GET', '${stuck}', false); request.send(); })</script>`);
    await capture();
    await expect.poll(() => agent.site.hits).toContain('/start');
    go();
    await expect.poll(() => agent.site.hits).toContain('/stuck');
    const { text, corners } = await capture({ fullPage: true });
    release();
    expect(text).toContain('as it was last drawn, in place of what you asked for');
    expect(corners).toEqual([RED, RED]);
  });
});
