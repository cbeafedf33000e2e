import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PERSON } from '../../src/protocol/caller';
import { refOf, useAgent } from '../support/agent';
import { CARD, CARD_DIGITS, GITHUB } from './samples';

type Agent = ReturnType<typeof useAgent>;

// What must be masked is drawn in red, and what must stay in blue.
const STYLE = `<style>body { font: 18px Arial } .secret { color: red } .plain { color: blue }
  input, textarea, select { font: inherit; width: 500px }</style>`;
const PLAIN = '<p class="plain">Order 5555555555554444</p>';
const secret = (text: string, style = '') => `<p class="secret" style="${style}">${text}</p>`;
const canvas = (text: string, ground = 'white', ink = 'red') => `<canvas width="700" height="60"></canvas><script>{
  const context = document.currentScript.previousSibling.getContext('2d');
  context.fillStyle = '${ground}';
  context.fillRect(0, 0, 700, 60);
  context.font = '18px Arial';
  context.fillStyle = '${ink}';
  context.fillText('${text}', 20, 36);
}</script>`;

async function inks(agent: Agent, input: Record<string, unknown> = {}) {
  const { content, isError } = await agent.result('browser_capture', { format: 'png', ...input });
  const [{ text }, picture] = content as { text: string; data: string }[];
  if (isError) throw new Error(text);
  return { ...inksOf(picture.data), text };
}

function inksOf(base64: string) {
  const { data } = PNG.sync.read(Buffer.from(base64, 'base64'));
  const count = { red: 0, blue: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] > 200 && data[at + 1] < 40 && data[at + 2] < 40) count.red++;
    if (data[at + 2] > 200 && data[at + 1] < 40 && data[at] < 40) count.blue++;
  }
  return count;
}

async function expectMasked(agent: Agent, input: Record<string, unknown> = {}) {
  const { red, blue, text } = await inks(agent, input);
  expect(red).toBe(0);
  expect(blue).toBeGreaterThan(100);
  expect(text).toContain('Black boxes cover sensitive values.');
}

describe('in a throw-away session', () => {
  const agent = useAgent();
  const open = (body: string) => agent.open(STYLE + PLAIN + body);

  test.each([
    ['a card', secret(CARD)],
    ['a card in groups of their own', secret('<b>4242</b>'.repeat(4), 'display: flex; gap: 20px')],
    ['a card over two lines', secret(CARD, 'width: 120px')],
    ['a turned token', secret(GITHUB, 'rotate: 10deg; margin-top: 150px')],
    ['a field', `<input class="secret" value="${CARD_DIGITS}">`],
    ['a text area', `<textarea class="secret">${GITHUB}</textarea>`],
    ['a password that is shown', '<label>Password <input class="secret" value="hunter2-again"></label>'],
    ['a list', `<select class="secret"><option>${CARD}</select>`],
    ['generated text', `<style>i::after { content: "${CARD}"; color: red }</style><i></i>`],
    [
      'a closed shadow root',
      `<div><template shadowrootmode="closed"><b style="color: red">${CARD}</b></template></div>`,
    ],
  ])('%s is masked by its box', async (_name, body) => {
    await open(body);
    await expectMasked(agent);
  });

  test("so is one in another site's frame", async () => {
    const framed = agent.site.page(STYLE + secret(CARD)).replace('127.0.0.1', 'localhost');
    await open(`<iframe src="${framed}" style="margin: 90px; scale: 1.3"></iframe>`);
    await expectMasked(agent);
  });

  test('masks are in place on a scrolled page, on the full page, on an element and under marks', async () => {
    const snapshot = await open(`<div style="height: 100vh"></div>
      <button class="plain" style="font-size: 30px">Pay with <b class="secret">${CARD}</b></button>
      <div style="height: 2000px"></div>${secret(CARD)}${secret(GITHUB, 'position: fixed; bottom: 0')}`);
    await expectMasked(agent, { fullPage: true });
    await expectMasked(agent, { ref: refOf(snapshot, 'Pay with [redacted]') });
    await expectMasked(agent);
    await expectMasked(agent, { fullPage: true });
    expect((await inks(agent, { marks: true })).text).toContain('Black boxes');
  });

  test("a person's own screenshot is not masked", async () => {
    await open(secret(CARD));
    const [session] = agent.runtime.sessions.all;
    const address = { session: session.id, tab: session.tabs[0].id };
    const { data } = await agent.runtime.pipeline.run(PERSON, 'panel_screenshot', address);
    expect(inksOf(String(data?.base64)).red).toBeGreaterThan(100);
  });

  test('a page with nothing to mask is left alone, and a canvas is read only on request', async () => {
    await open(canvas(CARD));
    const { red, text } = await inks(agent);
    expect(red).toBeGreaterThan(100);
    expect(text).not.toContain('Black boxes');
    await expectMasked(agent, { ocr: true });
  });

  test('a PDF that holds a sensitive value is refused, even one that only shows in print', async () => {
    const pdf = (ocr = false) => agent.call('browser_capture', { format: 'pdf', ocr });
    await open(`<style>@media screen { .secret { display: none } }</style>${secret(CARD)}`);
    await expect(pdf()).rejects.toThrow(/^redaction_failed: The PDF is withheld: it holds a sensitive value/);
    await open(canvas(CARD));
    expect(await pdf()).toMatch(/PDF of \d+ bytes/);
    await expect(pdf(true)).rejects.toThrow(/a picture in it shows a sensitive value/);
  });

  test('the last frame of a page that has stalled is withheld if it shows one', async () => {
    await open(secret(CARD));
    await inks(agent);
    const { cdp } = agent.runtime.sessions.all[0].tabs[0];
    const stall = cdp.send('Runtime.evaluate', { expression: 'for (;;);' }).catch(() => undefined);
    await expect(inks(agent)).rejects.toThrow(/^redaction_failed: The picture is withheld: it shows a sensitive/);
    await cdp.send('Runtime.terminateExecution');
    await stall;
  });
});

describe('in a signed-in session', () => {
  const agent = useAgent({ profile: 'work' });

  test('OCR masks a canvas and an image, on any ground, with no asking', async () => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="700" height="40"><text y="24" x="9" font-size="18" font-family="Arial" fill="red">${GITHUB}</text></svg>`;
    const image = `<img src="data:image/svg+xml,${encodeURIComponent(svg)}">`;
    await agent.open(STYLE + PLAIN + canvas(CARD) + canvas(CARD_DIGITS, '#444', 'rgb(255 30 30)') + image);
    await expectMasked(agent);
    const { content } = await agent.result('browser_capture', {});
    expect(content).toMatchObject([{ text: expect.stringContaining('Black boxes') }, { mimeType: 'image/jpeg' }]);
  });
});

describe('with OCR that cannot run', async () => {
  const assetsDir = await mkdtemp(join(tmpdir(), 'tiller-assets-'));
  beforeAll(() => cp(resolve('dist'), assetsDir, { recursive: true, filter: (path) => !path.endsWith('.gz') }));
  afterAll(() => rm(assetsDir, { recursive: true }));
  const agent = useAgent({ redactOcr: 'always' }, { assetsDir });

  test('no picture is returned', async () => {
    await agent.open(PLAIN);
    const { content } = await agent.result('browser_capture', {});
    expect(content).toEqual([{ type: 'text', text: expect.stringMatching(/^redaction_failed: .* OCR stopped/) }]);
  });
});
