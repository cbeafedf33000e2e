import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const GO = `<button id=go onclick="out.append('Hit ' + event.isTrusted)">Go</button>`;
const OUT = '<p id=out style="position:fixed;right:0;bottom:50%;pointer-events:none"></p>';
const gap = (pixels: number) => `<div style="height:${pixels}px"></div>`;
const wrong = `onmousedown="out.append('Wrong')"`;
const decoy = (style: string, text = '') => `<div ${wrong} style="background:tan;${style}">${text}</div>`;
const scroller = (style: string, html: string) => `<div id=s style="overflow:auto;${style}">${html}</div>`;
const clickGo = async (html: string) => agent.act({ action: 'click', ref: refOf(await agent.open(html + OUT), 'Go') });

describe('a click reaches its target', () => {
  const wide = (side: string) => `<div style="flex:0 0 3000px;width:3000px;text-align:${side}">${GO}</div>`;
  const slide = (html: string) => `<div style="flex:0 0 300px;scroll-snap-align:start">${html}</div>`;
  const late = (html: string) =>
    `<section style="content-visibility:auto;contain-intrinsic-size:50px">${html}</section>`;
  test.each([
    ['far down the page', gap(4000) + GO + gap(4000)],
    ['with smooth scrolling', `<style>*{scroll-behavior:smooth}</style>${gap(4000)}${GO}`],
    ['in nested scrollers', gap(900) + scroller('height:300px', gap(900) + scroller('height:100px', gap(900) + GO))],
    ['in a sideways scroller', scroller('width:300px', wide('right'))],
    ['in a right-to-left scroller', scroller('width:300px;direction:rtl', wide('left'))],
    ['under a tall sticky header', decoy('position:sticky;top:0;height:75vh') + gap(2000) + GO + gap(2000)],
    ['under a fixed footer', gap(650) + GO + gap(900) + decoy('position:fixed;bottom:0;width:100%;height:60vh')],
    [
      'under a sticky head in a scroller',
      scroller('height:200px', decoy('position:sticky;top:0;height:130px') + gap(500) + GO + gap(500)),
    ],
    [
      'beside a sticky column',
      scroller('width:400px;display:flex', decoy('position:sticky;left:0;flex:0 0 280px') + wide('center')),
    ],
    [
      'in a scroller that snaps',
      scroller('width:300px;display:flex;scroll-snap-type:x mandatory', slide('Slide').repeat(5) + slide(GO)),
    ],
    [
      'half covered',
      `<style>#go{width:200px}</style>${GO}${decoy('position:absolute;left:0;top:0;width:150px;height:90px')}`,
    ],
    ['under a layer that lets clicks through', GO + decoy('position:fixed;inset:0;pointer-events:none;opacity:.1')],
    ['when turned', `<style>#go{margin:99px;width:200px;rotate:45deg}</style>${GO}`],
    ['when taller than the screen', `<style>#go{height:3000px}</style>${GO}`],
    ['on a zoomed page', `<style>html{zoom:1.7}</style>${gap(900)}${GO}`],
    ['while it slides in', `<style>#go{animation:in .3s}@keyframes in{from{margin-left:600px}}</style>${GO}`],
    [
      'when it pulses for ever',
      `<style>#go{animation:p .2s infinite alternate}@keyframes p{to{scale:1.1}}</style>${GO}`,
    ],
    ['past sections that render late', gap(2500) + late(gap(900)).repeat(8) + late(gap(600) + GO)],
  ])('%s', async (_kind, html) => {
    const reply = await clickGo(html);
    expect(reply).toContain('Hit true');
    expect(reply).not.toContain('Wrong');
  });

  test('as a link that wraps over two lines', async () => {
    await agent.open(`<p style="width:300px;line-height:3" ${wrong}><span style="display:inline-block;width:260px"></span>
      <a href=#done onmousedown="event.stopPropagation()">one two</a></p>${OUT}`);
    const reply = await agent.act({ action: 'click', text: 'one two' });
    expect(reply).toContain('#done');
    expect(reply).not.toContain('Wrong');
  });
});

describe('a click is refused, and the page gets none', () => {
  const modal = `<dialog id=d aria-label=Quit ${wrong}>Sure?</dialog><script>d.showModal()</script>`;
  const holder = (style: string, html: string) =>
    `<style>${style}</style><div ${wrong} style="position:relative">${html}</div>`;
  test.each([
    ['under a plain overlay', GO + decoy('position:fixed;inset:0', 'We use cookies'), /^covered: .*We use cookies/],
    [
      'under a clear layer',
      `${GO}<div id=glass ${wrong} style="position:fixed;inset:0;opacity:0"></div>`,
      /^covered: .*#glass/,
    ],
    ['behind a modal dialog', GO + modal, /^covered: .*dialog "Quit"/],
    [
      'under a frame',
      `${GO}<iframe title=Advert style="position:absolute;left:0;top:0"></iframe>`,
      /^covered: .*frame "Advert"/,
    ],
    [
      'under a drawn veil',
      holder('div::after{content:"";position:absolute;inset:0;background:#fff8}', GO),
      /^covered: /,
    ],
    [
      'under what appears with the pointer',
      holder('i{display:none}div:hover i{display:block;position:absolute;inset:0}', `${GO}<i>Advert</i>`),
      /^covered: .*Advert/,
    ],
    ['when inert', `<div inert>${GO}</div>`, /^disabled: .*inert/],
    ['when disabled', GO.replace('id=go', 'disabled'), /^disabled: The button "Go"/],
    ['when disabled by ARIA', GO.replace('id=go', 'aria-disabled=true'), /^disabled: /],
    ['when it ignores the pointer', `<style>#go{pointer-events:none}</style>${GO}`, /^disabled: .*pointer-events/],
  ])('%s', async (_kind, html, refusal) => {
    await expect(clickGo(html)).rejects.toThrow(refusal);
    expect(await agent.snapshot()).not.toMatch(/Hit|Wrong/);
  });
});

describe('a stale ref is refused', () => {
  test.each([
    ['when a look-alike has taken its place', `go.replaceWith(go.cloneNode(true))`, /has left the page/],
    ['when its name has changed', `go.textContent = 'Delete all'`, /has become button "Delete all"/],
    ['when its role has changed', `go.role = 'switch'`, /has become switch/],
    ['after a reload', `location.reload()`, /not on the page now/],
  ])('%s', async (_kind, change, cause) => {
    const snapshot = await agent.open(`${GO}<button onclick="${change}">Change</button>${OUT}`);
    await agent.act({ action: 'click', text: 'Change' });
    const refusal = agent.act({ action: 'click', ref: refOf(snapshot, 'Go') });
    await expect(refusal).rejects.toThrow(/^stale_ref/);
    await expect(refusal).rejects.toThrow(cause);
    expect(await agent.snapshot()).not.toContain('Hit');
  });

  test("when a nameless control's row now shows another record", async () => {
    const row = `<div><span id=who>Ada</span><button onclick="who.textContent='Bob'" style="padding:9px"></button></div>`;
    const step = { action: 'click', ref: refOf(await agent.open(row), 'Ada') };
    await agent.act(step);
    await expect(agent.act(step)).rejects.toThrow(/^stale_ref/);
  });

  test('but a ref lasts while its element moves or changes state', async () => {
    const snapshot = await agent.open(
      `${GO}<button onclick="document.body.append(go);go.ariaPressed=true">Move</button>${OUT}`,
    );
    await agent.act({ action: 'click', text: 'Move' });
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Go') })).toContain('Hit');
  });
});

describe('targets without a ref', () => {
  test('exact text wins over a part, and a control over plain text', async () => {
    await agent.open(`<p>Go</p><button>Go back</button>${GO}${OUT}`);
    expect(await agent.act({ action: 'click', text: 'go' })).toContain('Hit');
  });

  test('equal matches are named and not guessed between', async () => {
    await agent.open(GO + GO + OUT);
    await expect(agent.act({ action: 'click', text: 'Go' })).rejects.toThrow(/^ambiguous: .*\[e\d+\].*\[e\d+\]/);
  });

  test('coordinates reach a canvas, and are refused off screen', async () => {
    await agent.open(
      `<body style="margin:0"><canvas onclick="out.append(event.offsetX + '/' + event.offsetY)"></canvas>${OUT}`,
    );
    expect(await agent.act({ action: 'click', x: 40, y: 25 })).toContain('+ 40/25');
    await expect(agent.act({ action: 'click', x: 40, y: 9000 })).rejects.toThrow(/^invalid_input: .*viewport/);
  });
});

test('double, right and modified clicks arrive as such', async () => {
  await agent.open(`<p ondblclick="out.append('double ')" oncontextmenu="out.append('menu ');return false"
    onclick="event.shiftKey && out.append('shift ')">Item</p>${OUT}`);
  const click = (value: string) => ({ action: 'click', text: 'Item', value });
  const reply = await agent.act({ action: 'dblclick', text: 'Item' }, click('right'), click('Shift'));
  expect(reply).toContain('+ double menu shift');
});

describe('hover', () => {
  const item = `<a href=#picked>Item</a>`;
  const styled = (closed: string, open: string) =>
    `<style>nav a{${closed}}nav:hover a{${open}}</style><nav><span>Menu</span> ${item}</nav>`;
  const scripted = (open: string) =>
    `<nav onmouseenter="${open}" onmouseleave="m.hidden = true"><span>Menu</span><div id=m hidden>${item}</div></nav>`;
  test.each([
    ['opens a menu by style', styled('display:none', 'display:block')],
    [
      'opens a menu that fades in',
      styled('opacity:0;visibility:hidden;transition:all .2s .1s', 'opacity:1;visibility:visible'),
    ],
    ['opens a menu by script', scripted('m.hidden = false')],
    ['opens a menu on a timer', scripted('setTimeout(() => m.hidden = false, 150)')],
  ])('%s', async (_kind, html) => {
    await agent.act({ action: 'hover', x: 1200, y: 700 });
    const snapshot = await agent.open(html);
    expect(snapshot).not.toContain('Item');
    const ref = refOf(await agent.act({ action: 'hover', ref: refOf(snapshot, 'Menu') }), 'Item');
    expect(await agent.act({ action: 'click', ref })).toContain('#picked');
  });
});

describe('check', () => {
  test('leaves a box that is already right alone', async () => {
    await agent.open('<label><input type=checkbox checked> News</label>');
    expect(await agent.act({ action: 'check', text: 'News' })).toContain('already checked');
    expect(pageText(await agent.act({ action: 'uncheck', text: 'News' }))).toBe('~ checkbox "News" [e]');
  });

  test('fails if the page undoes it', async () => {
    await agent.open('<label><input type=checkbox onclick="return false"> News</label>');
    await expect(agent.act({ action: 'check', text: 'News' })).rejects.toThrow(/^action_failed: .*left it unchecked/);
  });

  test('keeps off a link in the label', async () => {
    await agent.open(`<label><input type=checkbox hidden>I <a href=#terms>accept all of the terms</a>.</label>`);
    const reply = await agent.act({ action: 'check', text: 'I accept' });
    expect(reply).toContain('checked');
    expect(reply).not.toContain('#terms');
  });
});

describe('scroll', () => {
  test('loads more of an endless list', async () => {
    await agent.open(`${gap(3000)}<p id=end>End</p>
      <script>new IntersectionObserver(([e]) => e.isIntersecting && end.after('More rows')).observe(end)</script>`);
    expect(await agent.act({ action: 'scroll', value: 'bottom' })).toContain('+ More rows');
  });

  test('moves the scroller that it is given, and says when it is at the end', async () => {
    const script = '<script>s.onscroll = () => out.textContent = s.scrollTop</script>';
    const ref = /scrollable \[(e\d+)/.exec(await agent.open(scroller('height:100px', gap(500)) + OUT + script))?.[1];
    expect(await agent.act({ action: 'scroll', ref, value: 'up' })).toContain('no further');
    expect(await agent.act({ action: 'scroll', ref, value: 'down 120' })).toContain('+ 120');
  });
});
