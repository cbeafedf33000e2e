import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { useExtractor } from './extractor';

const { agent, reply, extract, from, bodyFrom } = useExtractor();

test.each([
  ['browser_extract', 165],
  ['browser_capture', 175],
])('%s costs at most %i tokens in the tool list', async (name, budget) => {
  const { description, inputSchema } = (await agent.client.listTools()).tools.find((tool) => tool.name === name)!;
  expect(encode(JSON.stringify({ name, description, inputSchema })).length).toBeLessThanOrEqual(budget);
});

test('text keeps lines, paragraphs, cells and code', async () => {
  const html =
    '<nav>Menu</nav><p>A *b*\n <b>c</b><br>d</p><table><tr><td>1<td>2<tr><td>3<td>4</table><pre> x\n  y</pre>';
  expect(await from(html, { format: 'text' })).toBe('Menu\n\nA *b* c\nd\n\n1\t2\n3\t4\n\n x\n  y');
});

test('html is the visible markup, with the state of its fields', async () => {
  await agent.open(
    '<p class="a" style="color:red" onclick="go()">1 &lt; 2 <a href="/x" title=\'"\'>x</a></p><input aria-label="Q">',
  );
  await agent.act({ action: 'fill', text: 'Q', value: 'typed' });
  expect(await extract({ format: 'html' })).toBe(
    `<html><body><p class="a">1 &lt; 2 <a href="${agent.site.origin}/x" title="&quot;">x</a></p><input aria-label="Q" value="typed"></body></html>`,
  );
});

test('links are absolute, named and listed once', async () => {
  const html = `<base href="https://a.test/"><a href="a">A</a> <a href="a">A</a> <a href="javascript:0">No</a>
    <a href="mailto:x@a.test"><img alt="Mail" src="data:,"></a><img usemap="#m" width=50 height=50 src="data:,"><map name="m"><area href="z" alt="Zone" coords="0,0,9,9"></map>`;
  const { links, content } = await bodyFrom(html, { format: 'links' });
  expect(content).toBe('A: https://a.test/a\nMail: mailto:x@a.test\nZone: https://a.test/z');
  expect(links[0]).toEqual({ text: 'A', url: 'https://a.test/a' });
  expect(await bodyFrom('<p>None</p>', { format: 'links' })).toMatchObject({
    links: [],
    text: expect.stringContaining('Nothing of this kind'),
  });
});

describe('metadata', () => {
  test('from the head', async () => {
    const { origin } = agent.site;
    const { metadata } = await bodyFrom(
      `<html lang="de"><title>Ebbe</title><meta name="Description" content="Kurz">
      <meta name="author" content="Hafenamt"><meta name="csrf-token" content="SECRET"><link rel="canonical" href="/c">
      <link rel="alternate" type="application/rss+xml" title="Neu" href="/rss"><link rel="alternate" hreflang="en" href="/en">`,
      { format: 'metadata' },
    );
    expect(metadata).toMatchObject({
      title: 'Ebbe',
      language: 'de',
      description: 'Kurz',
      author: 'Hafenamt',
      canonical: `${origin}/c`,
      feeds: [{ text: 'Neu', url: `${origin}/rss` }],
      alternates: { en: `${origin}/en` },
    });
    expect(JSON.stringify(metadata)).not.toContain('SECRET');
  });

  test('from Open Graph and JSON-LD', async () => {
    const text = await from(
      `<meta property="og:title" content="Flood"><script type="application/ld+json">
      {"@graph":[{"@type":"WebSite"},{"author":[{"name":"Desk A"},"Desk B"],"datePublished":"2020-01-02"}]}</script>`,
      { format: 'metadata' },
    );
    expect(text).toContain('title: Flood\nauthor: Desk A, Desk B\npublished: 2020-01-02');
  });
});

describe('forms', () => {
  const FORM = `<form id="f" method="post" action="/pay"><label>Mail <input type="email" name="action" value="a@a.test" required></label>
    <label>Key <input type="password" name="attributes" value="SECRET"></label><input type="hidden" name="t" value="SECRET">
    <select name="size" aria-label="Size"><option>S<option selected>M</select>
    <label><input type="checkbox" name="ok" hidden checked> Agree</label><button>Pay</button></form>
    <textarea form="f" name="note" aria-label="Note"></textarea><input aria-label="Loose"><button>Other</button>`;

  test('are listed with their fields, and no secret', async () => {
    expect(await from(FORM, { format: 'forms' })).toBe(
      [
        `form "f" POST ${agent.site.origin}/pay`,
        'textbox "Mail" [e] = "a@a.test" required name="action" type=email',
        'textbox "Key" [e] password filled name="attributes" type=password',
        'combobox "Size" [e] = "M" options: "S", "M" name="size"',
        'checkbox "Agree" [e] checked name="ok"',
        'button "Pay" [e] type=submit',
        'textbox "Note" [e] name="note"',
        '',
        'outside any form',
        'textbox "Loose" [e]',
      ].join('\n'),
    );
    const body = await bodyFrom(FORM, { format: 'forms' });
    expect(body.forms[0]).toMatchObject({ name: 'f', method: 'POST' });
    expect(body.forms[0].fields[2]).toMatchObject({ label: 'Size', name: 'size', value: 'M', options: ['S', 'M'] });
    expect(JSON.stringify(body)).not.toContain('SECRET');
  });

  test('have refs that work, in frames and closed shadow roots', async () => {
    const frame = agent.site.crossSite(agent.site.page('<form><input aria-label="Card"></form>'));
    const url = agent.site.page(
      `<form><div><template shadowrootmode="closed"><input aria-label="Inner"></template></div></form><iframe src="${frame}"></iframe>`,
    );
    await agent.call('browser_navigate', { url, waitUntil: 'load' });
    const forms = await reply({ format: 'forms' });
    await agent.act(...['Inner', 'Card'].map((name) => ({ action: 'fill', ref: refOf(forms, name), value: 'x' })));
    expect(await extract({ format: 'forms' })).toBe(
      `form GET ${url}\ntextbox "Inner" [e] = "x"\n\nform GET ${frame}\ntextbox "Card" [e] = "x"`,
    );
  });
});

describe('tables', () => {
  const cell = (text: string, attributes = '') => `<span role="gridcell" ${attributes}>${text}</span>`;

  test.each([
    [
      'spans in the head and the body',
      '<table><thead><tr><th rowspan=2>Port<th colspan=2>Tide<tr><th>High<th>Low<tbody><tr><th rowspan=2>A<td>1<td>2<tr><td colspan=2>none</table>',
      ['Port', 'Tide / High', 'Tide / Low'],
      [
        ['A', '1', '2'],
        ['A', 'none', 'none'],
      ],
    ],
    [
      'spans that reach too far',
      '<table><tbody><tr><td rowspan=0>a<td>b<tr><td rowspan=99 colspan=99>c<tbody><tr><td>d<td>e</table>',
      [],
      [
        ['a', 'b'],
        ['a', 'c'],
        ['d', 'e'],
      ],
    ],
    [
      'a foot before the body, and a short row',
      '<table><tfoot><tr><td>Sum<td>3<thead><tr><td>N<td>V<tbody><tr><td>x</table>',
      ['N', 'V'],
      [
        ['x', ''],
        ['Sum', '3'],
      ],
    ],
    [
      'hidden cells and rows',
      '<table><tr><td><th hidden>Id<th>B<tr><td style="visibility:hidden">x<td hidden>7<td>b<tr hidden><td>y<td>z</table>',
      ['', 'B'],
      [['', 'b']],
    ],
    [
      'fields and icons',
      '<table><tr><th>On<th>Qty<th>State<tr><td><input type=checkbox checked><td><input value=2><td><img alt="Late" src="data:,"></table>',
      ['On', 'Qty', 'State'],
      [['☑', '2', 'Late']],
    ],
    [
      'an ARIA table',
      `<div role="table"><div role="rowgroup"><div role="row"><b role="columnheader">A</b><b role="columnheader">B</b></div></div><div role="row">${cell('1')}${cell('2')}</div><div role="row">${cell('3', 'aria-colspan=2')}</div></div>`,
      ['A', 'B'],
      [
        ['1', '2'],
        ['3', '3'],
      ],
    ],
    [
      'a grid drawn in pieces',
      `<div role="grid">${[
        [3, 2, 'd'],
        [2, 2, 'b'],
        [2, 1, 'a'],
        [3, 1, 'c'],
      ]
        .map(
          ([row, column, text]) =>
            `<div role="row" aria-rowindex=${row}>${cell(`${text}`, `aria-colindex=${column}`)}</div>`,
        )
        .join('')}</div>`,
      [],
      [
        ['a', 'b'],
        ['c', 'd'],
      ],
    ],
  ])('%s', async (_kind, html, headers, rows) => {
    expect((await bodyFrom(html, { format: 'tables' })).tables).toEqual([{ ref: expect.any(String), headers, rows }]);
  });

  test("one is chosen by the snapshot's ref, and a layout table is none", async () => {
    const table = (name: string, more = '') =>
      `<table ${more}><caption>${name}</caption><tr><th>K<th>V<tr><td>${name}<td>a|b</table>`;
    const snapshot = await agent.open(`<table><tr><td>${table('One')}<td>${table('Two', 'aria-rowcount=501')}</table>`);
    const all = await reply({ format: 'tables' });
    expect(all.match(/^table/gm)).toHaveLength(2);
    expect(refOf(all, 'Two')).toBe(refOf(snapshot, 'Two'));
    expect(await extract({ format: 'tables', ref: refOf(snapshot, 'Two') })).toBe(
      'table "Two" [e] 1 of 500 rows: scroll for more\n| K | V |\n| --- | --- |\n| Two | a\\|b |',
    );
  });

  test('spans that multiply past the limit are refused', async () => {
    await agent.open(`<table><tr><td rowspan=0 colspan=1000>x${'<tr><td>y'.repeat(1100)}</table>`);
    await expect(extract({ format: 'tables' })).rejects.toThrow(/^too_large.*format text/);
  });
});

describe('data', () => {
  const jsonLd = (source: string) => `<script type="application/ld+json">${source}</script>`;

  test('JSON-LD as it is really written, and a broken block beside it', async () => {
    const html = jsonLd('[{"a":1},{"b":2}]') + jsonLd('{"c":,}') + jsonLd('//<![CDATA[\n{"d":"x\ny"}\n//]]>');
    const body = await bodyFrom(html, { format: 'data' });
    expect(body.jsonLd).toEqual([{ a: 1 }, { b: 2 }, { d: 'x y' }]);
    expect(body.text).toContain('JSON-LD block 2 is not valid JSON');
  });

  test('microdata and Open Graph', async () => {
    const { origin } = agent.site;
    const body = await bodyFrom(
      `<meta property="og:image" content="/1.png"><meta property="og:image" content="/2.png"><meta property="og:type" content="product">
      <div itemscope itemtype="https://schema.org/Product" itemref="far"><b itemprop="name __proto__">Oar</b><a itemprop="url" href="/oar">x</a>
      <form><input name="children"><input type="password" itemprop="key" value="SECRET"></form>
      <div id="offer" itemprop="offers" itemscope itemref="offer"><meta itemprop="price" content="9"><time itemprop="until" datetime="2030">soon</time></div></div>
      <p id="far" itemprop="colour">Red</p>`,
      { format: 'data' },
    );
    expect(body.openGraph).toEqual({ 'og:image': [`${origin}/1.png`, `${origin}/2.png`], 'og:type': 'product' });
    expect(body.microdata).toMatchObject([
      {
        type: ['https://schema.org/Product'],
        properties: {
          name: ['Oar'],
          url: [`${origin}/oar`],
          colour: ['Red'],
          key: [''],
          offers: [{ properties: { price: ['9'], until: ['2030'] } }],
        },
      },
    ]);
  });
});
