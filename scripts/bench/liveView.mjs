// The live view as a person gets it: `tiller serve`, and its dashboard in a second browser on the same machine.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchOffline } from '../browser.mjs';
import { median, withSite } from './measure.mjs';
import { withTiller } from './serve.mjs';

const WARM_UP_MS = 1000;
const COUNT_MS = 5000;
const PRESSES = 30;
/** The pauses between presses run up to this, so that some meet the taking of a sharp still. */
const LONGEST_PAUSE_MS = 600;

const CASES = {
  'animated page': { path: '/animated', deviceScaleFactor: 1 },
  'animated page, pixel ratio 2': { path: '/animated', deviceScaleFactor: 2 },
  'animated page, full of small text': { path: '/animated/dense', deviceScaleFactor: 1 },
  'still page, pixel ratio 2': { path: '/still', deviceScaleFactor: 2 },
};

/** Its corner turns from red to blue, or back, at each press. */
const answer = (path) => `<!doctype html><title>Tides</title>
  <style>
    #corner { position: fixed; inset: 0 auto auto 0; width: 100px; height: 100px; background: red }
    #corner.on { background: blue }
    #boat { position: fixed; top: 200px; width: 300px; height: 300px; background: conic-gradient(teal, gold, teal) }
    .animated { animation: sail 2s linear infinite alternate }
    @keyframes sail { to { translate: 900px; rotate: 1turn } }
  </style>
  <p>${'High water at the harbour mouth comes fifty minutes later each day. '.repeat(path.endsWith('/dense') ? 100 : 10)}
  <div id="boat" class="${path.startsWith('/animated') ? 'animated' : ''}"></div><div id="corner"></div>
  <script>onmousedown = () => corner.classList.toggle('on')</script>`;

/** Runs in the dashboard. It counts pictures, and times each press until a picture that shows it has been drawn. */
const PROBE = `
  window.probe = { pictures: 0, delays: [] };
  const pixel = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const draw = CanvasRenderingContext2D.prototype.drawImage;
  let pressedAt;
  addEventListener('mousedown', (event) => (pressedAt = event.timeStamp), true);
  CanvasRenderingContext2D.prototype.drawImage = function (picture, ...place) {
    draw.call(this, picture, ...place);
    probe.pictures++;
    if (pressedAt === undefined) return;
    pixel.drawImage(picture, -20, -20);
    const isBlue = pixel.getImageData(0, 0, 1, 1).data[0] < 128;
    if (isBlue !== (probe.delays.length % 2 === 0)) return;
    const start = pressedAt;
    pressedAt = undefined;
    requestAnimationFrame(() => probe.delays.push(performance.now() - start));
  };`;

export async function measureLiveView() {
  const viewer = await launchOffline();
  try {
    return await withSite(answer, (origin) =>
      withTiller(async ({ dashboardUrl }) => {
        const rows = {};
        for (const [name, { path, deviceScaleFactor }] of Object.entries(CASES)) {
          const page = await viewer.newPage({ viewport: { width: 1280, height: 860 }, deviceScaleFactor });
          await page.addInitScript(PROBE);
          await page.goto(dashboardUrl);
          rows[name] = await measureCase(page, origin + path);
          await page.close();
        }
        return rows;
      }),
    );
  } finally {
    await viewer.close();
  }
}

async function measureCase(page, url) {
  const address = page.getByRole('textbox', { name: 'Address' });
  await address.fill(url);
  await address.press('Enter');
  await page.getByRole('button', { name: 'Tides', exact: true }).waitFor();
  await page.locator('canvas').hover();
  await sleep(WARM_UP_MS);

  const count = () => page.evaluate('({ pictures: probe.pictures, time: performance.now() })');
  const first = await count();
  await sleep(COUNT_MS);
  const last = await count();

  for (let press = 1; press <= PRESSES; press++) {
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForFunction((wanted) => globalThis.probe.delays.length >= wanted, press, { polling: 50 });
    await sleep((LONGEST_PAUSE_MS * press) / PRESSES);
  }
  const delays = (await page.evaluate('probe.delays')).toSorted((a, b) => a - b);
  return {
    framesPerSecond: Math.round((1000 * (last.pictures - first.pictures)) / (last.time - first.time)),
    inputToPictureMs: Math.round(median(delays)),
    ninetiethPercentileMs: Math.round(delays[Math.ceil(PRESSES * 0.9) - 1]),
  };
}
