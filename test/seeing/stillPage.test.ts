import { expect, test } from 'vitest';
import { pageText, useAgent } from '../support/agent';

const agent = useAgent();

const tab = () => agent.runtime.sessions.all[0]!.tabs[0]!;

/** Past Tiller's tools, as the page's own timer would run it. */
async function inPage(expression: string, contextId?: number) {
  const { result, exceptionDetails } = await tab().cdp.send('Runtime.evaluate', { expression, contextId });
  expect(exceptionDetails).toBeUndefined();
  return result.value as unknown;
}

/** Takes snapshots until one needs no walk, which a walk's readings of styles give away. */
async function snapshotAtRest() {
  const { contextId } = await tab().documents.main.world();
  const count =
    'getComputedStyle = new Proxy(getComputedStyle, { apply: (...all) => (styles++, Reflect.apply(...all)) })';
  await inPage(`var styles = 0; ${count}; 0`, contextId);
  let text = '';
  const stylesRead = async () => {
    await inPage('styles = 0', contextId);
    text = pageText(await agent.snapshot());
    return inPage('styles', contextId);
  };
  await expect.poll(stylesRead).toBe(0);
  return text;
}

test('a page that has stood still gives the same lines without a walk', async () => {
  const first = await agent.open('<h1>Tides</h1><p>High at <a href="/noon">noon</a><input aria-label="Port">');
  expect(await snapshotAtRest()).toBe(pageText(first));

  await inPage('document.body.append("Low at six")');
  await agent.snapshot();
  const { contextId } = await tab().documents.main.world();
  expect(await inPage('styles', contextId), 'a walk is noticed').toBeGreaterThan(0);
});

const BOX = '<input id="a" type="checkbox" aria-label="Agree">';
const IN_ROOT = (mode: string, html: string) =>
  `<div id="h"></div><script>var root = h.attachShadow({ mode: '${mode}' }); root.innerHTML = '${html}'</script>`;

test.each([
  ['a text', '<p id="a">Low</p>', 'a.firstChild.data = "High"', 'High'],
  ['an attribute', '<button id="a">Go</button>', 'a.ariaLabel = "Sail"', '"Sail"'],
  ['a tick', BOX, 'a.checked = true', 'checked'],
  ['a mixed tick', BOX, 'a.indeterminate = true', 'mixed'],
  ['a value', '<input id="a" aria-label="Port">', 'a.value = "Brest"', 'Brest'],
  ['a choice', '<select id="a" multiple><option>A<option selected>B</select>', 'a[0].selected = true', '= "A, B"'],
  ['a complaint', '<input id="a" aria-label="Port" aria-invalid="true">', 'a.setCustomValidity("Too far")', 'Too far'],
  ['a hidden tick', `<label>${BOX} Agree</label><style>#a { display: none }</style>`, 'a.checked = true', 'checked'],
  ['a listener', '<p id="a">Quay</p>', 'a.addEventListener("click", () => {})', 'clickable "Quay"'],
  [
    'a new rule',
    '<style></style>A <p hidden>Reef</p>',
    'document.styleSheets[0].insertRule("p { display: block }")',
    'Reef',
  ],
  [
    'a rule',
    '<style>p { opacity: 0 }</style>A <p>Reef</p>',
    'document.styleSheets[0].rules[0].style.opacity = 1',
    'Reef',
  ],
  ['a popover', 'A <p id="a" popover>Reef</p>', 'a.showPopover()', 'Reef'],
  ['an animation', 'A <p id="a" style="opacity: 0">Reef</p>', 'a.animate({ opacity: [1, 1] }, 1e6); 0', 'Reef'],
  ['a new closed root', 'A <p id="a"></p>', 'a.attachShadow({ mode: "closed" }).innerHTML = "Reef"', 'Reef'],
  ['an open root', IN_ROOT('open', '<button>Go</button>'), 'root.firstChild.ariaLabel = "Sail"', '"Sail"'],
  ['a field in a closed root', IN_ROOT('closed', BOX), 'root.firstChild.checked = true', 'checked'],
  [
    'a scroll under hidden overflow',
    '<div id="a" style="height: 40px; overflow: hidden"><div style="height: 400px">Top</div>Reef</div>',
    'a.scrollTop = 400',
    'Reef',
  ],
])('the next snapshot shows a change to %s', async (_, html, change, shown) => {
  await agent.open(html);
  expect(await snapshotAtRest()).not.toContain(shown);
  await inPage(change);
  expect(pageText(await agent.snapshot())).toContain(shown);
});

test('a short snapshot follows a scroll of the page', async () => {
  await agent.open(Array.from({ length: 200 }, (_, index) => `<h2>Buoy ${index}</h2>Mark ${index} of 200`).join(''));
  await snapshotAtRest();
  expect(await agent.snapshot({ maxChars: 1200 })).not.toContain('Mark 195');
  await inPage('scrollTo(0, 1e6)');
  expect(await agent.snapshot({ maxChars: 1200 })).toContain('Mark 195');
});
