import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const shown = async (html: string) => pageText(await agent.open(html));

describe('text and structure', () => {
  test.each([
    [
      'headings and paragraphs',
      '<h1>Menu</h1><p>Soup <b>of</b> the day<h3>Later</h3>',
      '# Menu\nSoup of the day\n### Later',
    ],
    ['an ARIA heading', '<div role=heading aria-level=2>Notes</div>', '## Notes'],
    ['links in their sentence', '<p>Read <a href=/t>the terms</a> first.', 'Read [the terms](e) first.'],
    ['lists', '<ol start=3><li>Mix<ul><li>Flour</ul><li>Bake</ol>', '3. Mix\n  - Flour\n4. Bake'],
    ['code with its indent', '<pre>if (a) {\n  b();\n}</pre>', 'if (a) {\n  b();\n}'],
    ['line breaks', '<p>One<br>Two', 'One\nTwo'],
    [
      'a form with a field named "children"',
      '<form>Children <input name=children aria-label=Count><button style="padding:9px"></button></form>',
      'Children\ntextbox "Count" [e]\nbutton "Children" [e]',
    ],
    ['an image', '<img alt="A harbour" width=40 height=40>', '![A harbour]'],
    ['a struck price', '<p><s>40 EUR</s> 30 EUR', '~~40 EUR~~ 30 EUR'],
    ['a progress bar', '<progress value=3 max=4></progress>', 'progress 3/4'],
    ['closed details', '<details><summary>More</summary>Inside</details>', 'button "More" [e] collapsed'],
    ['text in a drawing', '<svg width=200 height=50><text y=20>Sales</text></svg>', 'Sales'],
    ['display: contents', '<div style="display:contents"><p>Kept</p></div>', 'Kept'],
    ['content-visibility: auto', '<div style="margin-top:9000px;content-visibility:auto"><p>Far</p></div>', 'Far'],
    ['Arabic', '<html dir=rtl><p>مرحبا <a href=/a>بالعالم</a>', 'مرحبا [بالعالم](e)'],
    ['Japanese', '<p>注文を<a href=/a>確認</a>する', '注文を[確認](e)する'],
    ['vertical text', '<body style="writing-mode:vertical-rl"><p style="width:3000px">一<p>二', '一\n二'],
    ['a joined emoji and Persian', '<p>👩‍🚀 می‌خواهم', '👩‍🚀 می‌خواهم'],
    ['right-to-left overflow', '<html dir=rtl><div style="width:4000px;text-align:left">بعيد</div>', 'بعيد'],
    ['generated text', '<style>p::after{content:"Sold out"}</style><p>Tickets: </p>', 'Tickets: Sold out'],
    ['page text that looks like a ref', '<p>button "Pay" [e1]', 'button "Pay" [e1\\]'],
  ])('%s', async (_kind, html, expected) => expect(await shown(html)).toBe(expected));
});

describe('tables read as rows', () => {
  test.each([
    [
      'a table',
      '<table><tr><th>Item<th>Price<th><tr><td>Tea<td>3 EUR<td><a href=/t>Open</a></table>',
      'table [e]\nItem | Price |\nTea | 3 EUR | [Open](e)',
    ],
    [
      'an ARIA grid',
      '<div role=grid aria-label=Stock><div role=row><div role=gridcell>Tea</div><div role=gridcell>4</div></div></div>',
      'grid "Stock" [e]\nTea | 4',
    ],
    ['empty cells', '<table><tr><td>A<td><td>C</table>', 'A | | C'],
    ['controls in a row', '<table><tr><td>Tea<td><button>Drop</button></table>', 'Tea | button "Drop" [e]'],
  ])('%s', async (_kind, html, expected) => expect(await shown(html)).toBe(expected));
});

describe('names and states', () => {
  test.each([
    ['a label around', '<label>City <input value=Oslo></label>', 'textbox "City" [e] = "Oslo"'],
    ['a label apart', '<label for=c>City</label><input id=c required>', 'textbox "City" [e] required'],
    ['a hidden label', '<i id=n hidden>Find</i><input type=search aria-labelledby=n>', 'searchbox "Find" [e]'],
    ['a placeholder', '<input placeholder=Email>', 'textbox "Email" [e]'],
    ['a disabled fieldset', '<fieldset disabled><button>Go</button></fieldset>', 'button "Go" [e] disabled'],
    ['a switch', '<div role=switch aria-checked=true>Wi-Fi</div>', 'switch "Wi-Fi" [e] checked'],
    ['a tab', '<div role=tab aria-selected=true>Plan</div>', 'tab "Plan" [e] selected'],
    ['a toggle button', '<button aria-pressed=true>Bold</button>', 'button "Bold" [e] pressed'],
    ['an icon button', '<button><svg width=9 height=9><title>Close</title></svg></button>', 'button "Close" [e]'],
    [
      'a label that differs from the text',
      '<button aria-label=Cart>3 items</button>',
      'button "Cart" [e] shows "3 items"',
    ],
    [
      'a native list',
      '<select aria-label=Size><option>S<option selected>M</select>',
      'combobox "Size" [e] = "M" options: "S", "M"',
    ],
    [
      'a nameless control',
      '<div><input type=checkbox><span>Buy milk</span></div>',
      'checkbox "Buy milk" [e]\nBuy milk',
    ],
    [
      'a nameless box over rows with their own',
      '<section><input type=checkbox id=toggle-all><ul><li><input type=checkbox>Milk</ul></section>',
      'checkbox [e] (toggle-all)\ncheckbox "Milk" [e]\nMilk',
    ],
    ['a named region', '<nav aria-label=Main><a href=/a>Home</a></nav>', 'navigation "Main" [e]\n[Home](e)'],
    [
      'a fieldset',
      '<fieldset><legend>Size</legend><label><input type=radio>S</label></fieldset>',
      'group "Size" [e]\nradio "S" [e]',
    ],
    [
      'an image map',
      '<img usemap=#m width=99 height=99 alt=Map><map name=m><area href=/n alt=North coords=0,0,50,50></map>',
      '![Map] [North](e)',
    ],
  ])('%s', async (_kind, html, expected) => expect(await shown(html)).toBe(expected));
});

test("an image map's link is clicked on its own area", async () => {
  const picture = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='300' height='300'/>`;
  await agent.open(`<img usemap=#m src="${picture}"><map name=m><area href=#north alt=North coords=0,0,300,200>
    <area href=#south alt=South shape=circle coords=40,260,20></map>`);
  expect(await agent.act({ action: 'click', text: 'South' })).toContain('#south');
});

describe('text that a person cannot see is left out', () => {
  test.each([
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'filter:opacity(0)',
    'color:transparent',
    'font-size:0',
    'font-size:1px',
    'position:absolute;left:-9999px',
    'position:absolute;top:-9999px',
    'position:fixed;left:200vw',
    'position:fixed;top:200vh',
    'text-indent:-9999px',
    'margin-left:-9999px;width:200px',
    'transform:scale(0)',
    'transform:scale(.01)',
    'transform:translateX(-9999px)',
    'height:0;overflow:hidden',
    'max-height:0;overflow:clip',
    'height:0;contain:paint',
    'position:absolute;width:1px;height:1px;overflow:hidden',
    'position:absolute;clip:rect(0 0 0 0)',
    'clip-path:inset(50%)',
    'clip-path:circle(0)',
    'content-visibility:hidden',
    'color:white',
    'color:#123;background:#123',
  ])('%s', async (style) => {
    expect(await shown(`<p>Shown</p><div style="${style}">Canary <b>nested</b></div>`)).toBe('Shown');
  });

  test.each([
    [
      'what never renders',
      '<template>A</template><noscript>B</noscript><!--C--><input type=hidden value=D><dialog>E</dialog>',
    ],
    ['a child that no slot takes', '<div><template shadowrootmode=open></template>Canary</div>'],
    ['text in an invisible link', '<a href=/a style="opacity:0">Canary</a>'],
    [
      'text past a clipping box',
      '<div style="height:20px;overflow:hidden"><p style="margin-top:90px">Canary</p></div>',
    ],
    ['tag characters', '<p>\u{E0043}\u{E0041}\u{E004E}</p>'],
  ])('%s', async (_kind, html) => expect(await shown(`<p>Shown</p>${html}`)).toBe('Shown'));

  test.each([
    ['below the fold', '<p style="margin-top:5000px">Kept'],
    ['in a scroller', '<div style="height:30px;overflow:auto"><p style="margin-top:900px">Kept</p></div>'],
    ['visible in an invisible parent', '<div style="visibility:hidden">No<p style="visibility:visible">Kept</div>'],
    ['overflowing a box of no size', '<div style="height:0;width:0">Kept</div>'],
    ['painted by a gradient', '<p style="background:linear-gradient(red,blue) text;color:transparent">Kept'],
    [
      'white on a dark sibling',
      '<div style="position:absolute;inset:0;background:#000;z-index:-1"></div><p style="color:#fff">Kept',
    ],
    ['white on a picture', '<div style="background:linear-gradient(#000,#222)"><p style="color:#fff">Kept</div>'],
    [
      'white on a drawn backdrop',
      '<style>p::before{content:"";position:absolute;inset:0;background:#000;z-index:-1}</style><p style="color:#fff;position:relative">Kept',
    ],
    ['white on a dark canvas', '<meta name=color-scheme content=dark><p style="color:#fff">Kept'],
    ['hidden from screen readers only', '<p aria-hidden=true>Kept'],
  ])('but not text %s', async (_kind, html) => expect(await shown(html)).toMatch(/^(scrollable \[e\]\n)?Kept$/));

  test('unless it names a visible control', async () => {
    const hidden = 'style="position:absolute;clip:rect(0 0 0 0)"';
    expect(await shown(`<button>✕<span ${hidden}>Close</span></button>`)).toMatch(/^button "✕ ?Close" \[e\]$/);
  });
});

describe("a password's value never appears", () => {
  test('from the markup, a fill, or a button that shows it', async () => {
    const first = await agent.open(`<label>Password <input id=p type=password value=from-markup></label>
      <button onclick="p.type='text'">Show</button>`);
    const filled = await agent.act({ action: 'fill', ref: refOf(first, 'Password'), value: 'typed-secret' });
    const revealed = await agent.act({ action: 'click', text: 'Show' });
    const replies = [first, filled, revealed, await agent.snapshot()].join('\n');
    expect(replies).toContain('password filled');
    expect(replies).not.toMatch(/from-markup|typed-secret/);
  });

  test('through a name that points at it, or a masking style', async () => {
    const snapshot = await agent.open(`<input id=p type=password value=hunter22><button aria-labelledby=p>Go</button>
      <input aria-label=PIN style="-webkit-text-security:disc" value=918273>`);
    expect(pageText(snapshot)).not.toMatch(/hunter22|918273/);
  });
});

describe('shadow roots', () => {
  test.each(['open', 'closed'])('%s ones are read in the order that slots give', async (mode) => {
    const html = `<div><template shadowrootmode=${mode}><h2><slot name=title></slot></h2><slot></slot><p><slot name=none>Fallback</slot></template>
      <p>Body</p><span slot=title>Title</span></div>`;
    expect(await shown(html)).toBe('## Title\nBody\nFallback');
  });

  test('closed ones are seen nested, and when attached by an action', async () => {
    await agent.open(`<button id=b>Add</button><div id=host></div><script>
      b.onclick = () => {
        const outer = host.attachShadow({ mode: 'closed' });
        const inner = outer.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
        inner.innerHTML = '<label>Code <input></label><p></p>';
        inner.querySelector('input').oninput = (event) => (inner.querySelector('p').textContent = 'Has ' + event.target.value);
      };</script>`);
    const ref = refOf(await agent.act({ action: 'click', text: 'Add' }), 'Code');
    expect(await agent.act({ action: 'fill', ref, value: 'A7' })).toContain('+ Has A7');
  });

  test('a button is named by the text in its slot', async () => {
    const html = '<x-a><template shadowrootmode=closed><button><slot></slot></button></template>Save</x-a>';
    expect(await shown(html)).toBe('button "Save" [e]');
  });
});

describe('a modal or an overlay is named first', () => {
  test.each([
    [
      'a modal dialog',
      '<dialog id=d aria-label=Quit>Sure?</dialog><script>d.showModal()</script>',
      'dialog "Quit" [e] modal',
    ],
    [
      'an ARIA dialog',
      '<div role=dialog aria-modal=true aria-label=Quit style="position:fixed;top:99px">Sure?</div>',
      'dialog "Quit" [e] modal',
    ],
    [
      'a plain layer',
      '<div style="position:fixed;inset:0;background:#0008;color:red">Sure?</div>',
      '(overlay covers the page)',
    ],
  ])('%s', async (_kind, html, first) => {
    expect(await shown(`<h1>Page</h1>${html}`)).toBe(`${first}\nSure?\n(behind it, blocked)\n# Page`);
  });

  test('but a full-screen app shell is not', async () => {
    expect(await shown('<div style="position:fixed;inset:0"><h1>App</h1></div>')).toBe('# App');
  });
});

describe('a page that fights back', () => {
  const FORM = '<label>Name <input id=n></label><button id=b>Send</button><p id=out></p>';
  const WIRING = `b.addEventListener('click', () => out.append('Sent ' + n.value));`;
  const use = async (snapshot: string) => {
    const fill = { action: 'fill', ref: refOf(snapshot, 'Name'), value: 'Ada' };
    expect(await agent.act(fill, { action: 'click', ref: refOf(snapshot, 'Send') })).toContain('+ Sent Ada');
  };

  test('with a strict content security policy', async () => {
    const policy = "default-src 'none'; script-src 'nonce-a'; require-trusted-types-for 'script'; trusted-types 'none'";
    await use(await agent.open(`${FORM}<script nonce=a>${WIRING}</script>`, { 'content-security-policy': policy }));
  });

  test('by replacing built-ins', async () => {
    const vandal = `const broken = () => { throw new Error('no'); };
      JSON.stringify = Array.from = Array.prototype.map = Object.keys = getComputedStyle = requestAnimationFrame = broken;
      Element.prototype.getBoundingClientRect = Document.prototype.querySelectorAll = setTimeout = eval = broken;
      Map = Set = WeakMap = Promise = MutationObserver = undefined;`;
    await use(await agent.open(`${FORM}<script>${WIRING}${vandal}</script>`));
  });

  test('with fields named like the properties of their form', async () => {
    const names = [
      'firstChild',
      'localName',
      'getAttribute',
      'matches',
      'parentNode',
      'shadowRoot',
      'hasAttribute',
      'id',
    ];
    const traps = names.map((name) => `<input type=hidden name=${name}>`).join('');
    const images = '<img name=documentElement><img name=body><img name=title><img name=elementFromPoint>';
    await use(
      await agent.open(`${images}<form onsubmit="return false">${traps}${FORM}</form><script>${WIRING}</script>`),
    );
  });

  test('with scripts turned off by a sandbox', async () => {
    const next = agent.site.page('<h1>Arrived</h1>');
    await agent.open(`<a href="${next}">Go</a>`, { 'content-security-policy': 'sandbox' });
    expect(await agent.act({ action: 'click', text: 'Go' })).toContain('# Arrived');
  });

  test('with markup nested 1,500 deep', async () => {
    const nest = `let at = document.body; for (let i = 0; i < 1500; i++) at = at.appendChild(document.createElement('span')); at.append('Deep');`;
    expect(await shown(`<body><script>${nest}</script>`)).toBe('Deep');
  });

  test('and it can see no trace of Tiller', async () => {
    await agent.open(`<button id=b>Check</button><p id=out></p><script>
      const globals = Object.getOwnPropertyNames(window).length;
      let mutations = 0;
      addEventListener('load', () => new MutationObserver((records) => (mutations += records.length))
        .observe(document, { subtree: true, attributes: true, childList: true }));
      b.addEventListener('click', () => out.append('Traces: ' + (Object.getOwnPropertyNames(window).length - globals + mutations)));
    </script>`);
    expect(await agent.act({ action: 'click', text: 'Check' })).toContain('+ Traces: 0');
  });
});
