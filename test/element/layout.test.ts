import { beforeAll, describe, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { PHONE, useInspector } from './inspector';

const { agent, reply, lines } = useInspector();
const PICTURE = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='700' height='20'/>`;
const WORD = 'w'.repeat(70);
const open = (css: string, body: string) => agent.open(`${PHONE}<style>body { margin: 0 } ${css}</style>${body}`);
const headings = (found: string[]) => found.filter((line) => /^\w/.test(line));

beforeAll(async () => {
  await agent.open('Start');
  await agent.call('browser_emulate', { device: 'iPhone SE' });
});

describe('on a phone, the one cause of an overflow is named', () => {
  test.each([
    [
      'a fixed width',
      '.x { width: 500px }',
      '<main><div class="x"><p>In <b>it</b></p></div></main>',
      '<div.x>',
      '.x { width: 500px',
    ],
    [
      'padding on a full width',
      '.x { width: 100%; padding: 20px }',
      '<div class="x">a</div>',
      'padding and border are added',
      '.x { width: 100%; padding: 20px',
    ],
    ['a picture', '', `<p><img alt="Map" src="${PICTURE}"></p>`, 'no max-width holds it in', 'written at'],
    ['a long word', '', `<div><p class="x">${WORD}</p></div>`, '<p.x>', 'written at'],
    [
      'text that may not wrap',
      'div { white-space: nowrap }',
      `<div><p>${'tea '.repeat(40)}</p></div>`,
      'may not wrap',
      'div { white-space: nowrap',
    ],
    [
      'a row that does not wrap',
      'nav { display: flex } a { min-width: 90px }',
      `<nav>${'<a>a</a>'.repeat(6)}</nav>`,
      '<nav>',
      'nav { display: flex',
    ],
    [
      'fixed grid columns',
      'ul { display: grid; grid-template-columns: repeat(3, 200px) }',
      `<ul>${'<li>a</li>'.repeat(6)}</ul>`,
      '<ul>',
      'repeat(3, 200px)',
    ],
    [
      'what stretches a grid',
      'main { display: grid } .x { min-width: 480px }',
      '<main><p>a</p><div><p class="x">b</p></div><p>c</p></main>',
      '<p.x>',
      '.x { min-width: 480px',
    ],
    [
      'what stretches a table',
      '.x { width: 450px }',
      '<table><tr><td>a<td><div class="x">b</div></table>',
      '<div.x>',
      '.x { width: 450px',
    ],
    [
      'an item around a scroller',
      'main { display: flex } pre { overflow: auto }',
      `<main><article><pre>${WORD}</pre></article></main>`,
      'min-width: 0',
      'main { display: flex',
    ],
    [
      'a placed element',
      '.x { position: absolute; left: 300px; width: 90px }',
      '<div style="overflow: hidden"><p class="x">a</p></div>',
      'placed too far',
      '.x { left: 300px',
    ],
    ['a transform', '.x { transform: translateX(50px) }', '<p class="x">a</p>', 'placed too far', 'translateX(50px)'],
    [
      'negative margins',
      '.x { margin: 0 -15px }',
      '<div class="x"><p>a</p></div>',
      'negative margins',
      '.x { margin: 0 -15px',
    ],
    ['a margin', '.x { width: 100%; margin-left: 30px }', '<p class="x">a</p>', 'pushed out', '.x { margin-left: 30px'],
    [
      'not the fixed bar that grows with it',
      'nav { position: fixed; inset: 0 0 auto } .x { width: 500px }',
      '<nav>n</nav><p class="x">a</p>',
      '<p.x>',
      '.x { width: 500px',
    ],
    [
      "in an app's own scroller",
      'main { height: 100vh; overflow: auto } .x { width: 500px }',
      '<main><p class="x">a</p></main>',
      '<p.x>',
      '.x { width: 500px',
    ],
    [
      'from right to left',
      'html { direction: rtl } .x { width: 500px }',
      '<p class="x">a</p>',
      '180px past the left',
      '.x { width: 500px',
    ],
    [
      'once for many',
      'li { width: 500px }',
      `<ul>${'<li>a</li>'.repeat(9)}</ul>`,
      'and 8 more like it',
      'li { width: 500px',
    ],
    [
      'a fixed dialog that is too tall',
      '.x { position: fixed; top: 0; height: 900px }',
      '<div class="x">a</div>',
      'past the bottom',
      '.x { height: 900px',
    ],
    [
      'in a shadow root',
      '',
      '<div><template shadowrootmode="closed"><style>p { width: 500px }</style><p>a</p></template></div>',
      '<p>',
      'p { width: 500px',
    ],
    [
      'in a frame',
      '',
      '<iframe srcdoc="<style>p { width: 500px }</style><p>a</p>"></iframe>',
      'of its frame',
      'p { width: 500px',
    ],
    [
      'a fixed box held by its far edge',
      '.x { position: fixed; right: 0; width: 380px }',
      '<div class="x">a</div>',
      '60px past the left',
      '.x { width: 380px',
    ],
    [
      'a pseudo-element',
      '.x::after { content: ""; display: block; width: 700px; height: 2px }',
      '<div class="x">a</div>',
      'has a ::after',
      '.x::after { width: 700px',
    ],
  ])('%s', async (_name, css, body, heading, detail) => {
    await open(css, body);
    const found = await lines({ kind: 'layout' });
    expect(headings(found)).toEqual([expect.stringContaining(heading)]);
    expect(found.slice(1).join('\n')).toContain(detail);
  });
});

test('what is meant to be out of sight, or under a bar, is no fault', async () => {
  await open(
    `.slides { display: flex; overflow: auto } .slides a { flex: 0 0 200px }
     .drawer { position: fixed; left: 100%; width: 200px } .skip { position: absolute; left: -999px }
     header { position: sticky; top: 0; height: 60px; background: #fff } footer { position: fixed; bottom: 0; height: 80px; width: 100% }
     main button { display: block; height: 50px } main { padding-bottom: 80px }
     label { position: relative } label input { position: absolute; opacity: 0 } label i { position: absolute; inset: 0 }`,
    `<a class="skip" href="#m">Skip</a><header>Shop</header><div class="drawer"><a href="/a">Menu</a></div>
     <div class="slides">${'<a href="/s">Slide</a>'.repeat(5)}</div><label><input type="checkbox"><i></i>Gift</label>
     <details><summary>More</summary><p style="width: 900px">a</p></details>
     <main>${'<button>Add</button>'.repeat(30)}</main><footer>Total</footer>`,
  );
  await agent.call('browser_evaluate', { expression: 'scrollTo(0, 333)' });
  expect(await reply({ kind: 'layout' })).toBe('Nothing overflows the viewport of 320px. No control is covered.');
  expect(await agent.call('browser_evaluate', { expression: 'scrollY' })).toContain('333');
});

test('a page without a viewport tag is pointed out', async () => {
  await agent.open('<p>Tea</p>');
  expect(await reply({ kind: 'layout' })).toContain('no <meta name="viewport">');
});

describe('a covered control is named with the rule of its cover', () => {
  test.each([
    [
      'a bar over the end of the page',
      '.x { position: fixed; bottom: 0; height: 90px; width: 100% }',
      '<p style="height: 2000px"></p><button>Pay</button><div class="x"><p>Cookies</p></div>',
      '<div.x>',
      '.x { position: fixed; bottom: 0',
    ],
    [
      'an unseen layer',
      '.x { position: absolute; inset: 0; z-index: 9; opacity: 0 }',
      '<button>Pay</button><div class="x"></div>',
      '<div.x>',
      'z-index: 9; inset: 0; opacity: 0',
    ],
    [
      'a pseudo-element',
      '.x::after { content: ""; position: absolute; inset: 0 }',
      '<div class="x"><button>Pay</button></div>',
      'the ::after of <div.x>',
      '.x::after { position: absolute',
    ],
    [
      'a block that is pulled up',
      '.x { position: relative; margin-top: -30px; height: 60px }',
      '<button>Pay</button><div class="x"></div>',
      '<div.x>',
      '.x { margin-top: -30px',
    ],
    [
      'a modal',
      '',
      '<button>Pay</button><dialog id="d"><button>OK</button></dialog><script>d.showModal()</script>',
      'the open modal <dialog#d>',
      '',
    ],
  ])('%s', async (_name, css, body, cover, rule) => {
    await open(css, body);
    for (const input of [{}, { text: 'Pay' }]) {
      const found = await lines({ kind: 'layout', ...input });
      expect(headings(found)).toEqual([expect.stringMatching(/^Covered by .*: button "Pay" \[e\]$/)]);
      expect(headings(found)[0]).toContain(cover);
      expect(found.join('\n')).toContain(rule);
    }
  });

  test('an empty cover is not named after the text near it', async () => {
    await open(
      '.x { position: absolute; inset: 0 }',
      '<main><h1>Loans</h1><button>Pay</button><div class="x"></div></main>',
    );
    expect(headings(await lines({ kind: 'layout' }))).toEqual(['Covered by <div.x> [e]: button "Pay" [e]']);
  });

  test("over another site's frame", async () => {
    const frame = agent.site.crossSite(agent.site.page('<button>Pay</button>'));
    const snapshot = await open(
      '.x { position: fixed; inset: 0 }',
      `<iframe src="${frame}"></iframe><div class="x"></div>`,
    );
    expect((await lines({ kind: 'layout', ref: refOf(snapshot, 'Pay') }))[1]).toContain('Covered by <div.x>');
  });
});

test('for one element, only its own faults are told, with what clips or hides it', async () => {
  const snapshot = await open(
    '.wide { width: 500px } .box { height: 10px; overflow: hidden } .gone { display: none } a { pointer-events: none }',
    '<p class="wide">Wide</p><button>Fine</button><div class="box"><button>Cut</button></div><p id="p"><a href="/">Deaf</a></p>',
  );
  expect(await reply({ kind: 'layout', text: 'Fine' })).toMatch(
    /^It is \d+x\d+ at 0,\d+ of the viewport. It does not overflow/,
  );
  expect((await lines({ kind: 'layout', text: 'Cut' })).join('\n')).toMatch(
    /of its height is cut off by <div.box>\n.*overflow: hidden; height: 10px/,
  );
  expect((await lines({ kind: 'layout', text: 'Deaf' }))[2]).toContain('a { pointer-events: none }');
  await agent.call('browser_evaluate', { expression: 'p.className = "gone"' });
  const hidden = await lines({ kind: 'layout', ref: refOf(snapshot, 'Deaf') });
  expect(hidden.slice(1, 3)).toEqual([
    'It is not displayed by <p#p.gone>',
    expect.stringContaining('.gone { display: none }'),
  ]);
});
