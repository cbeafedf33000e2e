import { describe, expect, test } from 'vitest';
import { pageText, refOf } from '../support/agent';
import { prose, useExtractor } from './extractor';

const { agent, reply, extract, from, bodyFrom } = useExtractor();

const MENU = '<header><nav><a href="/">Home</a> <a href="/news">All the news</a></nav></header>';
const FOOTER = `<footer>${'Imprint and small print. '.repeat(10)}</footer>`;
const many = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n + 1)).join('');

describe('Markdown', () => {
  test.each([
    ['<h1>1. Tides</h1><div role="heading" aria-level="3">Neap</div>', '# 1. Tides\n\n### Neap'],
    ['<p><b>Bold</b> <i>slant</i> <s>20</s> 10<sup>2</sup> <kbd>Esc</kbd></p>', '**Bold** *slant* ~~20~~ 10^2 `Esc`'],
    ['<p>snake_case, *stars* and &lt;b&gt;</p>', 'snake_case, \\*stars\\* and \\<b>'],
    ['<ol start="3"><li>c<ul><li>inner</li></ul></li><li>d</li></ol>', '3. c\n   - inner\n4. d'],
    ['<span style="display:block">a</span><x-y style="display:block">b</x-y>', 'a\n\nb'],
    ['<div style="display:flex"><div>Total</div><div>12</div></div>', 'Total 12'],
    ['<p>a<span> </span>b<br>c<br><br>d</p>', 'a b  \nc\n\nd'],
    ['<div style="white-space:pre-wrap">one\ntwo</div>', 'one  \ntwo'],
    ['<style>b::after{content:"in stock"}</style><p><b></b></p>', '**in stock**'],
    ['<p><a href="javascript:go()">Go</a> <img alt="Dot" width=9 height=9 src="data:,"></p>', 'Go Dot'],
    ['<base href="https://a.test/x/"><a href="y (1)">Y</a>', '[Y](https://a.test/x/y%20\\(1\\))'],
    ['<a href="https://a.test/"><h2>Card</h2><p>Blurb</p></a>', '## [Card](https://a.test/)\n\nBlurb'],
    ['<a href="https://a.test/" aria-label="Cart"><svg width=9 height=9></svg></a>', '[Cart](https://a.test/)'],
  ])('%s', async (html, markdown) => {
    expect(await from(html)).toBe(markdown);
  });

  test('makes links and pictures absolute, lazy ones too', async () => {
    const { origin } = agent.site;
    const html = '<p><a href="t?a=1">T</a> <img src="/a.png" alt="A"> <img src="data:," data-src="b.png" alt="B"></p>';
    expect(await from(html)).toBe(`[T](${origin}/t?a=1) ![A](${origin}/a.png) ![B](${origin}/b.png)`);
  });

  test.each([
    [
      '<pre><code class="hljs language-ts">if (a &lt; b) {\n  a_b();\n}</code></pre>',
      '```ts\nif (a < b) {\n  a_b();\n}\n```',
    ],
    ['<div class="highlight-python"><div><pre>x = 1<br>y = 2</pre></div></div>', '```python\nx = 1\ny = 2\n```'],
    [
      `<pre data-language="go"><button>Copy</button>${many(2, (n) => `<div><i style="user-select:none">${n}</i>f()</div>`)}</pre>`,
      '```go\nf()\nf()\n```',
    ],
    ['<pre>```\nfenced\n```</pre>', '````\n```\nfenced\n```\n````'],
  ])('code: %s', async (html, markdown) => {
    expect(await from(html)).toBe(markdown);
  });

  test('keeps a data table, and unwraps one that lays out the page', async () => {
    const data = '<table><tr><th>Port<th>Tide<tr><td rowspan=2>A|B<td>1<br>2<tr><td><b>3</b></table>';
    expect(await from(`<table><tr><td>Side<td>${data}</table>`)).toBe(
      'Side\n\n| Port | Tide |\n| --- | --- |\n| A\\|B | 1<br>2 |\n| A\\|B | **3** |',
    );
  });
});

describe('the main content', () => {
  test('is the article, with its title, headings, table and code, and the reply says what it left out', async () => {
    await agent.open(`${MENU}<h1>The gauge</h1><div class="post">${prose('Tide', 4)}
      <div><h2>Figures</h2><a href="/edit">edit</a></div>${prose('Wave', 2)}
      <div class="widget"><table><tr><th>Year<th>Height<tr><td>1901<td>4 m</table></div>
      <div class="share-tools"><pre>gauge --read</pre></div>${prose('Surge', 2)}</div>
      <div class="sidebar"><a href="/other">Another story</a></div>${FOOTER}`);
    const text = await reply();
    for (const kept of ['# The gauge', 'Tide 1', '## Figures', '| 1901 | 4 m |', 'gauge --read', 'Surge 2']) {
      expect(text).toContain(kept);
    }
    expect(text).not.toMatch(/All the news|Another story|Imprint/);
    expect(text).toMatch(/^Left out \d+ characters around the article. Pass fullPage for all./);
    expect(await extract({ fullPage: true })).toMatch(/All the news[^]*Tide 1[^]*Another story[^]*Imprint/);
  });

  test.each([
    [
      'a shop',
      `<div>${many(40, (n) => `<div><a href="/p${n}">Oak chair ${n}</a><p>${n} EUR</p></div>`)}</div><div>${prose('About', 3)}</div>`,
      ['Oak chair 1]', '40 EUR', 'About 3'],
    ],
    [
      'search results',
      `<main>${many(10, (n) => `<div><h3><a href="/r${n}">Result ${n}</a></h3>${prose(`Hit ${n}`, 1)}</div>`)}</main>`,
      ['Result 1]', 'Result 10]', 'Hit 10'],
    ],
    ['a dashboard', '<main><h2>Load</h2><div>93%</div></main><aside>3 alerts</aside>', ['## Load', '93%', '3 alerts']],
    [
      'a thread',
      `<main><article>${prose('Question', 4)}</article><div class="comments">${prose('Answer', 6)}</div></main>`,
      ['Question 1', 'Answer 6'],
    ],
  ])('of %s is all but its menus', async (_kind, html, wanted) => {
    const text = await from(MENU + html);
    for (const kept of wanted) expect(text).toContain(kept);
    expect(text).not.toContain('All the news');
  });

  test.each([
    ['an article element', `<article>${prose('Tide', 4)}</article>`],
    ['Open Graph', `<meta property="og:type" content="article"><div>${prose('Tide', 4)}</div>`],
  ])('among unmarked menus is the article that %s declares', async (_kind, html) => {
    const text = await from(
      `${html}<div>${many(90, (n) => `<div><a href="/${n}">Another story ${n}</a></div>`)}</div>`,
    );
    expect(text).toContain('Tide 4');
    expect(text).not.toContain('Another story');
  });

  test('of a page that is only a menu is that menu', async () => {
    expect(await from(MENU)).toContain('All the news');
  });

  test('reader mode gives it with refs that can be clicked', async () => {
    const next = agent.site.page('<h1>Arrived</h1>');
    const frame = agent.site.crossSite(agent.site.page('<a href="/f">Framed link</a>'));
    const snapshot = await agent.open(
      `${MENU}<article>${prose('Tide', 4)}<p>Read <a href="${next}">the sequel</a>.</p><iframe src="${frame}"></iframe></article>`,
    );
    const reader = await agent.snapshot({ mode: 'reader' });
    expect(pageText(reader)).toMatch(/^Tide 1[^]*Read \[the sequel\]\(e\)\./);
    expect(refOf(reader, 'the sequel')).toBe(refOf(snapshot, 'the sequel'));
    expect(await agent.act({ action: 'click', ref: refOf(reader, 'the sequel') })).toContain('# Arrived');
  });
});

describe('what a person sees', () => {
  const HIDING = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'font-size:0',
    'color:transparent',
    'color:#fff',
    'position:absolute;left:-9999px',
    'height:0;overflow:hidden',
  ];

  test.each(['markdown', 'text', 'html', 'links', 'tables'])(
    '%s has no hidden text and no password',
    async (format) => {
      await agent.open(`<a href="/s">Shown</a>${HIDING.map((style) => `<div style="${style}">SECRET</div>`).join('')}
      <a hidden href="/SECRET">x</a><details><summary>More</summary>SECRET</details><!-- SECRET --><script>'SECRET'</script>
      <input type="hidden" value="SECRET"><table><tr><th>Shown<th>B<tr><td style="opacity:0" title="SECRET">SECRET
      <td><input id="p" type="password" value="SECRET" data-value="SECRET"></table><button onclick="p.type='text'">Show</button>`);
      await agent.act({ action: 'click', text: 'Show' });
      const text = await extract({ format });
      expect(text).toContain('Shown');
      expect(text).not.toContain('SECRET');
    },
  );

  test('shadow roots, open and closed, with their slots', async () => {
    const host = (mode: string) =>
      `<div><template shadowrootmode="${mode}"><p>${mode} <slot name="a"></slot></p></template><b slot="a">slotted</b>unslotted</div>`;
    expect(await from(host('open') + host('closed'))).toBe('open **slotted**\n\nclosed **slotted**');
  });

  test('frames of any origin, in their place', async () => {
    const { site } = agent;
    const inner = site.page('<p>Innermost</p>');
    const middle = site.crossSite(site.page(`<a href="/m">Middle</a><iframe src="${inner}"></iframe>`));
    const html = `<p>Before</p><iframe src="${middle}"></iframe><iframe hidden srcdoc="Unseen"></iframe><p>After</p>`;
    await agent.call('browser_navigate', { url: site.page(html), waitUntil: 'load' });
    expect(await extract()).toBe(`Before\n\n[Middle](${site.otherOrigin}/m)\n\nInnermost\n\nAfter`);
  });

  test('nothing of a frame that failed to load', async () => {
    const refused = agent.site.page('Unseen', { 'x-frame-options': 'deny' });
    const url = agent.site.page(`<p>Own</p><iframe width=600 height=400 src="${refused}"></iframe>`);
    await agent.call('browser_navigate', { url, waitUntil: 'load' });
    expect(await extract({ format: 'html' })).not.toMatch(/refused|error/i);
  });

  test('one part by its ref, until that has gone', async () => {
    const snapshot = await agent.open(
      '<p>Out</p><section aria-label="Part"><p>In</p><button onclick="this.parentNode.remove()">Drop</button></section>',
    );
    const ref = refOf(snapshot, 'Part');
    expect(await extract({ ref })).toBe('In\n\nDrop');
    await agent.act({ action: 'click', text: 'Drop' });
    await expect(extract({ ref })).rejects.toThrow(/^stale_ref/);
  });
});

test('a page with a strict CSP, Trusted Types and broken built-ins notices nothing', async () => {
  const script = `const noticed = [];
    new MutationObserver(() => noticed.push('mutation')).observe(document, { subtree: true, childList: true, attributes: true });
    addEventListener('securitypolicyviolation', () => noticed.push('violation'), true);
    customElements.define('x-y', class extends HTMLElement { constructor() { super(); noticed.push('element'); } });
    onload = () => { noticed.length = 0; };
    onclick = () => { document.body.textContent = 'Noticed: ' + noticed.length + ' ' + typeof extract; };
    Array.prototype.map = JSON.stringify = Node.prototype.cloneNode = null;`;
  for (const content of [prose('Tide', 5), '<p>Tide 1</p>']) {
    const url = agent.site.page(`${content}<x-y></x-y><button>Tell</button><script nonce="n">${script}</script>`, {
      'content-security-policy':
        "default-src 'none'; script-src 'nonce-n'; require-trusted-types-for 'script'; trusted-types 'none'",
    });
    await agent.call('browser_navigate', { url, waitUntil: 'load' });
    for (const format of ['markdown', 'html']) expect(await extract({ format })).toContain('Tide 1');
    await agent.call('browser_capture', { marks: true });
    expect(await agent.act({ action: 'click', text: 'Tell' })).toContain('Noticed: 0 undefined');
  }
});

test('a tree that a script nests very deep is read', async () => {
  const script =
    "let at = document.body; for (let n = 0; n < 1000; n++) at = at.appendChild(document.createElement('div')); at.append('Bottom')";
  expect(await from(`<body><script>${script}</script>`)).toBe('Bottom');
});

test('long output comes in pages that join to the whole', async () => {
  const whole = await bodyFrom(prose('Tide 🌊', 60), { maxChars: 100_000 });
  const next = async (cursor?: string) =>
    (await agent.runtime.rest('POST', '/v1/tools/browser_extract', { maxChars: 1500, cursor })).body;
  const pages = [await next()];
  while (pages.at(-1).cursor) pages.push(await next(pages.at(-1).cursor));
  expect(pages.length).toBeGreaterThan(5);
  expect(pages.every(({ text }) => text.length <= 1500)).toBe(true);
  expect(pages.map(({ markdown }) => markdown).join('')).toBe(whole.markdown);
});

test('an open dialog is named', async () => {
  await agent.open('<button onclick="alert(1)">Ask</button>');
  await agent.act({ action: 'click', text: 'Ask' });
  await expect(extract()).rejects.toThrow(/^dialog_open/);
});
