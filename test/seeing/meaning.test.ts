import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';

const agent = useAgent();

describe('a number keeps its meaning', () => {
  test.each([
    ['with raised cents', '<p>$19<sup>99</sup></p>', '$19^99'],
    ['with cents raised by a style', '<p>7<span style="vertical-align:top">50</span></p>', '7^50'],
    ['with a base', '<p>101<sub>2</sub></p>', '101_2'],
    ['with raised cents in a name', '<button>Pay $19<sup>99</sup></button>', 'button "Pay $19^99" [e]'],
    ['with an ordinal ending', '<p>1<sup>st</sup> and 2<b>0</b></p>', '1st and 20'],
    ['with a generated minus', '<style>b::before{content:"-"}</style><p>Balance <b>40</b></p>', 'Balance -40'],
    [
      'with a generated currency',
      '<style>b::after{content:"€"}</style><button>Pay <b>40</b></button>',
      'button "Pay 40€" [e]',
    ],
    ['and a generated bullet stays out', '<style>p::before{content:"+"}</style><p>Details</p>', 'Details'],
  ])('%s', async (_kind, markup, expected) => {
    expect(pageText(await agent.open(`<meta charset=utf-8>${markup}`))).toBe(expected);
  });
});

test('words from a style sheet that is imported by an import are read', async () => {
  const sheets = { outer: '@layer base; @import "/inner.css"; @import "/outer.css";', inner: 'b::before{content:"-"}' };
  for (const [name, css] of Object.entries(sheets)) {
    agent.site.route(`/${name}.css`, (_request, response) => response.setHeader('content-type', 'text/css').end(css));
  }
  expect(pageText(await agent.open('<style>@import "/outer.css";</style><p>Balance <b>40</b></p>'))).toBe(
    'Balance -40',
  );
});

describe('text that cannot be seen stays out', () => {
  test.each([
    ['transparent inside a button', '<button>Shown<span style="opacity:0"> SECRET</span></button>'],
    ['of no size inside a link', '<a href=/x>Shown<span style="font-size:0"> SECRET</span></a>'],
    ['clear inside a label', '<label>Shown<span style="color:transparent"> SECRET</span> <input></label>'],
    ['nearly in the colour behind it', '<p>Shown</p><p style="color:#fdfdfd">SECRET</p>'],
    ['on a dark page', '<body style="background:#111;color:#eee"><p>Shown</p><p style="color:#121212">SECRET</p>'],
    ['nearly transparent', '<p>Shown</p><p style="opacity:.04">SECRET</p><p style="color:rgba(0,0,0,.02)">SECRET</p>'],
    ['in a drawing without ink', '<svg><text y=20>Shown</text><text y=40 fill=none>SECRET</text></svg>'],
    ['in an option that is not displayed', '<select><option>Shown<option style="display:none">SECRET</select>'],
    ['in a frame of no size', '<p>Shown</p><iframe width=0 height=0 style="border:0" srcdoc=SECRET></iframe>'],
  ])('%s', async (_kind, markup) => {
    const text = pageText(await agent.open(markup));
    expect(text).toContain('Shown');
    expect(text).not.toContain('SECRET');
  });

  test('unless nothing else names a control', async () => {
    const markup = '<button style="width:30px;height:30px"><span style="font-size:0">Close</span></button>';
    expect(pageText(await agent.open(markup))).toBe('button "Close" [e]');
  });

  test('and content that waits to fade in is pointed out', async () => {
    const block = '<section style="opacity:0;transition:opacity .4s">Plans start at nine euros a month</section>';
    const text = pageText(await agent.open(`<h1 style="height:900px">Top</h1>${block}${block}`));
    expect(text).toBe('# Top\n(more may fade in here once it is scrolled to)');
  });
});

describe('the items of a container that listens as a whole are told apart', () => {
  const report = `<p id=out></p><script>box.onclick = (e) => out.textContent = 'Picked ' + e.target.textContent</script>`;
  test.each([
    ['in a list', '<ul id=box style="cursor:pointer"><li>Oslo<li>Rome<li>Bern</ul>'],
    ['in a bar', '<div id=box style="cursor:pointer"><b>Oslo</b> <b>Rome</b> <b>Bern</b></div>'],
  ])('%s, by ref', async (_kind, markup) => {
    const snapshot = await agent.open(markup + report);
    expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Oslo') })).toContain('+ Picked Oslo');
  });

  test.each([
    ['in a table', '<table id=box width=600><tr><td>11<td>12<td>13<tr><td>21<td>22<td>23</table>', '21'],
    ['in unlike parts', '<div id=box style="cursor:pointer"><b>Back</b> and <i>Forth</i></div>', 'Back'],
  ])('%s, by text', async (_kind, markup, text) => {
    await agent.open(markup + report);
    expect(await agent.act({ action: 'click', text })).toMatch(new RegExp(`\\+ Picked ${text}$`, 'm'));
  });
});

test.each([
  ['onMouseDown', 'clickable'],
  ['onPointerDown', 'clickable'],
  ['onMouseEnter', 'hoverable'],
  ['onDrop', 'droptarget'],
])("React's %s makes a %s", async (prop, role) => {
  const script = `const h = React.createElement;
    ReactDOM.createRoot(root).render([h('p', {}, 'Plain'), h('div', { ${prop}() {} }, 'Active')]);`;
  const text = pageText(
    await agent.open(`${library(agent.site, 'react')}<div id=root></div><script>${script}</script>`),
  );
  expect(text).toMatch(new RegExp(`^Plain\\n${role} "Active" \\[e\\]`));
});

test.each([
  ['a drop zone by its class', '<div class=ui-droppable>Basket</div>', 'droptarget "Basket" [e]'],
  [
    'a menu that unfolds',
    '<style>ul{max-height:0;overflow:hidden;margin:0} div:hover ul{max-height:9em}</style><div>More<ul><li><a href=/a>A</a></ul></div>',
    'hoverable "More" [e]',
  ],
  [
    'a shape by its title',
    '<svg><rect width=40 height=40 onclick="0"><title>Seat 4A</title></rect></svg>',
    '"Seat 4A" [e]',
  ],
  ['a symbol by its tooltip', '<button title="Four stars">*</button>', 'button "Four stars" [e]'],
  [
    'a list that is labelled by its own value',
    '<p>Country <span role=combobox aria-labelledby=v><span id=v>Peru</span></span></p>',
    'combobox "Country" [e] = "Peru"',
  ],
])('names %s', async (_kind, markup, expected) => {
  expect(pageText(await agent.open(markup))).toContain(expected);
});

describe('a row that is given another record', () => {
  const script = `<button onclick="const [a, b] = document.querySelectorAll('b'); [a.textContent, b.textContent] = [b.textContent, a.textContent]">Sort</button>`;
  const row = (name: string) =>
    `<b>${name}</b> <i>0</i> <button onclick="this.previousElementSibling.textContent++">Add</button>`;
  test.each([
    ['in a list', `<ul><li>${row('Apples')}<li>${row('Pears')}</ul>`],
    ['in like blocks', `<div class=row>${row('Apples')}</div><div class=row>${row('Pears')}</div>`],
  ])('loses its refs, %s', async (_kind, markup) => {
    const add = { action: 'click', ref: refOf(await agent.open(markup + script), 'Add') };
    expect(await agent.act(add, add)).toContain('Apples 2');
    await agent.act({ action: 'click', text: 'Sort' });
    await expect(agent.act(add)).rejects.toThrow('no longer in the row of "Apples"');
  });
});

test.each([
  ['attached to an element that was there', `host.attachShadow({ mode: 'closed' }).append('Inside')`],
  ['made earlier and put in later', 'host.append(spare)'],
  ['put into another root', 'outer.append(spare)'],
])('a closed root shows when it is %s', async (_kind, change) => {
  await agent.open(`<p>Outside</p><div id=host></div><div id=other></div><script>
    const outer = other.attachShadow({ mode: 'open' });
    const spare = document.createElement('div');
    spare.attachShadow({ mode: 'closed' }).append('Inside');
  </script>`);
  expect(pageText(await agent.snapshot())).toBe('Outside');
  await agent.call('browser_evaluate', { expression: `void ${change}` });
  expect(pageText(await agent.snapshot())).toBe('Outside\nInside');
});
