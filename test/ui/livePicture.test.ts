import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CdpSession } from '../../src/cdp/cdpSession';
import { decodeToUi } from '../../src/protocol/uiWire';
import { refOf } from '../support/agent';
import { startTestRuntime } from '../support/runtime';
import { liveView } from '../support/viewer';
import { violationsIn } from './accessibility';
import { box, useLiveDashboard } from './liveDashboard';

const { agent, newPage, watch } = useLiveDashboard({ pictureQuality: 100 });
const PHONE = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true };
const RESPONSIVE = '<meta name="viewport" content="width=device-width"><title>Harbour</title>';

/** The pictures that a dashboard gets from its next load on. */
function picturesOf(page: Page): Buffer[] {
  const pictures: Buffer[] = [];
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => {
      const message = decodeToUi(typeof payload === 'string' ? payload : new Uint8Array(payload).buffer);
      if (message.type === 'frame') pictures.push(Buffer.from(message.jpeg));
    }),
  );
  return pictures;
}

/** The picture's pixels for each of the display's. */
const densityIn = (page: Page) =>
  page
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement) => canvas.width / (canvas.getBoundingClientRect().width * devicePixelRatio));

describe('the picture', () => {
  test("has the display's pixels at any size, and the page sees no change", async () => {
    const { page, view, logged } = await watch(
      `<div style="width:100px;height:100px;background:repeating-linear-gradient(90deg, #000 0 .5px, #fff .5px 1px)"></div>
      <script>onresize = () => log(innerWidth, devicePixelRatio)</script>`,
      { hold: false, device: { viewport: { width: 1400, height: 900 }, deviceScaleFactor: 2 } },
    );
    await expect.poll(() => densityIn(page)).toBeCloseTo(1, 2);
    // Stripes of half a CSS pixel are grey in a picture that was merely enlarged.
    expect([await view.colourAt(50, 50), await view.colourAt(50.5, 50)]).toEqual(['', 'rgb']);
    await page.setViewportSize({ width: 500, height: 600 });
    await expect.poll(() => view.canvas.evaluate((canvas: HTMLCanvasElement) => canvas.width)).toBeLessThan(1010);
    await expect.poll(() => densityIn(page)).toBeCloseTo(1, 2);
    expect(logged).toEqual([]);
  });

  test('has the quality of the option, both moving and still', async () => {
    await agent.open('<h1>Fine print</h1>');
    const page = await newPage({ deviceScaleFactor: 2 });
    const pictures = picturesOf(page);
    await page.goto(agent.runtime.dashboardUrl);
    await expect.poll(() => densityIn(page)).toBeCloseTo(1, 2);
    // At a quality of 100, and no other, a JPEG's quantisation table is all ones.
    const finestTable = Buffer.alloc(64, 1);
    expect(new Set(pictures.map((picture) => picture.includes(finestTable)))).toEqual(new Set([true]));
    expect(pictures.length).toBeGreaterThan(1);
  });

  test('costs the browser no frames while the view is hidden, and is fresh when it is back', async () => {
    const sent = vi.spyOn(CdpSession.prototype, 'send');
    onTestFinished(() => sent.mockRestore());
    const countOf = (method: string) => sent.mock.calls.filter(([name]) => name === method).length;
    const { page, view, logged } = await watch(
      `<p id="clock"></p><button onclick="document.body.style.background = 'blue'">Paint</button>
      <script>
        let frames = 0;
        const tick = () => {
          clock.textContent = ++frames;
          if (frames % 10 === 0) log(frames);
          requestAnimationFrame(tick);
        };
        tick();
      </script>`,
      { hold: false },
    );
    /** How many pictures Chromium makes while the page draws twenty frames or more. */
    const picturesMade = async () => {
      const [before, ticks] = [countOf('Page.screencastFrameAck'), logged.length];
      await expect.poll(() => logged.length).toBeGreaterThan(ticks + 2);
      return countOf('Page.screencastFrameAck') - before;
    };
    // A headless browser shows every page, so the event is made here.
    const setHidden = (value: boolean) =>
      page.evaluate((isHidden) => {
        Object.defineProperty(document, 'hidden', { value: isHidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);

    await expect.poll(picturesMade).toBeGreaterThan(0);
    await setHidden(true);
    await expect.poll(picturesMade).toBe(0);
    await agent.act({ action: 'click', ref: refOf(await agent.snapshot(), 'Paint') });
    expect([await picturesMade(), await view.colourAt(600, 400)]).toEqual([0, 'g']);
    await setHidden(false);
    await expect.poll(() => view.colourAt(600, 400)).toBe('b');
  });

  test('takes the size of a device, on which the mouse is a finger, and the agent is told', async () => {
    const { page, view, click, sees, shoot } = await watch(
      `${RESPONSIVE}<button ${box(20, 20)} onpointerup="log(event.pointerType, innerWidth)">Tap</button>`,
    );
    const menu = page.getByLabel('Device Size');
    const shown = () => menu.locator('option:checked').innerText();
    const choose = async (label: string, width: number) => {
      await menu.selectOption({ label });
      const pageWidth = (canvas: Element) => Number(getComputedStyle(canvas).getPropertyValue('--page-width'));
      await expect.poll(() => view.canvas.evaluate(pageWidth)).toBeCloseTo(width, 0);
      await click(100, 40);
    };
    await choose('Pixel 7', 412);
    await sees('touch 412');
    expect(await shown()).toMatch(/^Pixel 7, 412 × /);
    await shoot('device');
    await choose('Fit to Panel', 900);
    await sees('mouse 900');
    await choose('Default Size', 1280);
    await sees('mouse 1280');
    await choose('1024 × 768', 1024);
    await choose('Rotate', 768);
    await view.handBack();
    expect(await agent.snapshot({ mode: 'diff' })).toContain('768x1024');
  });
});

describe('the dashboard', () => {
  test('fits a phone, whose finger taps, types and scrolls', async () => {
    const { page, view, at, sees, shoot } = await watch(
      `${RESPONSIVE}<input type="email" ${box(20, 20, 600, 120)} oninput="log('typed', value)">
      <div style="height:4000px"></div><script>onscroll = () => log('scrolled')</script>`,
      { device: PHONE },
    );
    await page.touchscreen.tap(...(await at(300, 80)));
    await view.button('Show Keyboard').waitFor();
    expect(await page.locator('input:focus').getAttribute('inputmode')).toBe('email');
    await page.keyboard.insertText('ada');
    await sees('typed ada');

    const screen = await page.context().newCDPSession(page);
    const touch = async (type: 'touchStart' | 'touchMove', pageY: number) => {
      const [x, y] = await at(900, pageY);
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x, y }] });
    };
    await touch('touchStart', 650);
    for (const y of [500, 350, 200]) await touch('touchMove', y);
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await sees('scrolled');

    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    for (const [name, media] of Object.entries({
      light: { colorScheme: 'light' },
      dark: { colorScheme: 'dark' },
      contrast: { forcedColors: 'active' },
    } as const)) {
      await page.emulateMedia(media);
      expect(await violationsIn(page)).toEqual([]);
      await shoot(`phone-${name}`);
    }
  });

  test('asks for a token once, and takes it alone or in the address', async () => {
    const { origin, dashboardUrl, ownerToken } = agent.runtime;
    for (const entered of [dashboardUrl, ownerToken]) {
      const page = await newPage(PHONE);
      const enter = (text: string) =>
        page
          .getByLabel('Token')
          .fill(text)
          .then(() => page.keyboard.press('Enter'));
      await page.goto(`${origin}/dashboard`);
      await enter('wrong');
      await page.getByText('The token is wrong').waitFor();
      expect(await violationsIn(page)).toEqual([]);
      await enter(entered);
      await liveView(page).address.waitFor();
      await page.reload();
      await liveView(page).address.waitFor();
      expect(page.url()).toBe(`${origin}/dashboard`);
    }
  });

  test('serves nothing when it is turned off', async () => {
    const runtime = await startTestRuntime({ dashboard: false });
    onTestFinished(() => runtime.close());
    for (const path of ['', '/webview.js', '/access']) {
      expect((await runtime.rest('GET', `/dashboard${path}`, undefined, runtime.ownerToken)).status).toBe(404);
    }
  });
});
