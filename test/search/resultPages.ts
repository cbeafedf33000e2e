// Pages written for these tests after what is publicly known of each provider's markup. None is a copy of a live page.

export const EXPECTED = [
  {
    title: 'Tide tables & charts',
    url: 'https://tides.example/tables?port=7&day=1',
    snippet: 'High and low water for every port, a week ahead.',
  },
  {
    title: '潮汐の仕組み',
    url: 'https://moon.example/%E6%BD%AE#why',
    snippet: 'Why an ad hoc rule of twelfths works <b>well</b> enough.',
  },
  {
    title: 'Sponsored',
    url: 'https://words.example/sponsored',
    snippet: 'A word for what somebody else has paid for.',
  },
];

type Result = (typeof EXPECTED)[number];
const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
/** Providers stress the query's words. */
const stressed = (text: string) => escaped(text).replace(' ad ', ' <strong>ad</strong> ');
const each = (write: (result: Result) => string) =>
  EXPECTED.map(({ title, url, snippet }) => write({ title: escaped(title), url, snippet: stressed(snippet) })).join('');
const shown = (url: string) =>
  `${new URL(url).origin} › a › rather › long › trail › of › the › pages › that › lead › there`;

const bingLink = (url: string) =>
  `https://www.bing.com/ck/a?!&amp;&amp;p=5f1c&amp;u=a1${Buffer.from(url).toString('base64url')}&amp;ntb=1`;
const duckLink = (url: string) => `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=9d2e`;
const FORM = '<form action="/search"><input name="q" value="tides"></form>';
const FOOTER = '<footer><h2><a href="https://company.example/privacy">Privacy</a></h2><p>How we use data.</p></footer>';

export const RESULT_PAGES = {
  bing: {
    'wrapped links, ads, deep links and a side bar': `<header>${FORM}</header><main><ol id="b_results">
      <li class="b_ad"><ul><li><h2><a href="https://www.bing.com/aclick?ld=e8">Cheap tides</a></h2><p>Buy now.</p></li></ul></li>
      <li class="b_ans"><h2><a href="${bingLink('/videos/search?q=tides')}">Videos of tides</a></h2><p>Watch.</p></li>
      ${each(
        ({
          title,
          url,
          snippet,
        }) => `<li class="b_algo"><div><a href="${bingLink(url)}"><div>Site</div><cite>${shown(url)}</cite></a></div>
        <h2><a href="${bingLink(url)}">${title}</a></h2><div class="b_caption"><p>${snippet}</p></div>
        <ul><li><h3><a href="${bingLink('https://deep.example/')}">Contact</a></h3><p>Write to us.</p></li></ul></li>`,
      )}
      <li class="b_pag"><nav><a href="/search?first=11">Next</a></nav></li></ol></main>
      <aside><h2><a href="https://encyclopedia.example/tide">Tide</a></h2><p>The rise and fall.</p></aside>${FOOTER}`,
    'other class names, plain links, a labelled ad and a cookie banner': `${FORM}<div class="x1">
      <div class="x2"><a href="https://shop.example/"><h2>Cheap tides</h2></a><p><span class="x9">Ad</span>Buy them now.</p></div>
      <div class="x2" hidden><h2><a href="https://hidden.example/">Unseen</a></h2><p>Not shown.</p></div>
      ${each(({ title, url, snippet }) => `<div class="x2"><a href="${escaped(url)}"><h2>${title}</h2></a><p>${snippet}</p></div>`)}</div>
      <div role="dialog"><h2><a href="https://company.example/cookies">Cookies</a></h2><button>Accept all</button></div>`,
  },
  duckduckgo: {
    'its HTML page, with an ad and an instant answer': `${FORM}<div><h1><a href="https://encyclopedia.example/tide">Tide</a></h1>The rise and fall.</div>
      <div id="links"><div class="result"><h2><a href="${duckLink('https://duckduckgo.com/y.js?ad_domain=shop.example')}">Cheap tides</a></h2><a href="#">Buy now.</a></div>
      ${each(
        ({
          title,
          url,
          snippet,
        }) => `<div class="result"><div><h2 class="result__title"><a class="result__a" href="${duckLink(url)}">${title}</a></h2>
        <div><a href="${duckLink(url)}">${new URL(url).host}/a/path/that/is/longer/than/the/snippet/is/by/some/way</a></div><a href="${duckLink(url)}">${snippet}</a></div></div>`,
      )}</div>`,
    'articles that a script draws late': `${FORM}<ol></ol><template>
      <li><article><h2><a href="https://shop.example/">Cheap tides</a> <button>AD</button></h2><div>Buy them now.</div></article></li>
      ${each(
        ({ title, url, snippet }) => `<li><article><div><a href="${escaped(url)}"><span>${shown(url)}</span></a></div>
        <h2><a href="${escaped(url)}"><span>${title}</span></a></h2><div><span>${snippet}</span></div></article></li>`,
      )}</template>
      <script>onload = () => requestAnimationFrame(() => setTimeout(() => document.querySelector('ol').append(document.querySelector('template').content), 400))</script>`,
  },
  google: {
    'headings in links, groups of ads, site links and a panel': `${FORM}<div role="main">
      <div role="region" aria-label="Ads"><div><a href="https://shop.example/"><div role="heading" aria-level="3">Cheap tides</div></a><div>Buy now.</div></div></div>
      <div><h1>Search Results</h1>${each(
        ({
          title,
          url,
          snippet,
        }) => `<div><div><div><span><a href="${escaped(url)}"><h3>${title}</h3><div>Site</div><cite>${shown(url)}</cite></a></span></div>
        <div><div><span>${snippet}</span></div></div></div>
        <table><tr><td><h3><a href="https://deep.example/">Contact</a></h3><div>Write to us.</div></td></tr></table></div>`,
      )}
      <div><div role="heading" aria-level="2">People also ask</div><div>What is a very long question that people also ask about the tides?</div></div></div>
      <div><h2>Sponsored results</h2><div><a href="https://shop.example/2"><h3>Dear tides</h3></a><div>Buy later.</div></div></div></div>
      <div role="complementary"><a href="https://encyclopedia.example/tide"><h3>Tide</h3></a></div>`,
    'its basic page, with /url links and a repeated result': `${FORM}<div id="main">
      <div><a href="/aclk?sa=L&amp;adurl=https://shop.example/"><h3>Cheap tides</h3></a><div>Buy now.</div></div>
      ${each(({ title, url, snippet }) => `<div><div><a href="/url?q=${encodeURIComponent(url)}&amp;sa=U"><h3><div>${title}</div></h3><div>${shown(url)}</div></a></div><div>${snippet}</div></div>`)}
      <div><a href="/url?q=${encodeURIComponent('https://www.words.example/sponsored/?utm_source=g')}"><h3>Again</h3></a><div>The same.</div></div>
      <div><a href="/search?q=tides&amp;tbm=isch"><h3>Images</h3></a><div>Pictures.</div></div></div>${FOOTER}`,
  },
};

export const GOOD_PAGE = each(
  ({ title, url, snippet }) => `<div><h2><a href="${escaped(url)}">${title}</a></h2><p>${snippet}</p></div>`,
);

export const EMPTY_PAGES = {
  bing: `${FORM}<main><ol><li><h1>There are no results for <strong>zqxj</strong></h1><ul><li>Check your spelling</li></ul></li></ol></main>${FOOTER}`,
  duckduckgo: `${FORM}<div><div class="no-results">No  results.</div></div>`,
  google: `${FORM}<div role="main"><div aria-label="Ads"><a href="/aclk?sa=L"><h3>Buy zqxj</h3></a></div><p>Your search - <em>zqxj</em> - did not match any documents.</p></div>`,
};

/** Each with the provider, the reason that must be reported, its HTTP status and its markup. */
export const FAILING_PAGES = [
  [
    'google',
    'challenge',
    429,
    '<form id="captcha-form" action="index"></form><p>Our systems have detected unusual traffic.</p>',
  ],
  ['duckduckgo', 'challenge', 202, '<div class="anomaly-modal__title">Unfortunately, bots use DuckDuckGo too.</div>'],
  [
    'bing',
    'challenge',
    200,
    '<h1>One last step</h1><p>Verify you are human.</p><h2><a href="https://help.example/">Help</a></h2><p>Why this happens.</p>',
  ],
  [
    'google',
    'consent',
    200,
    '<h1>Before you continue</h1><form action="/save"><button>Reject all</button><button>Accept all</button></form>',
  ],
  ['bing', 'rate_limited', 429, '<p>Slow down.</p>'],
  ['duckduckgo', 'error', 503, GOOD_PAGE],
  [
    'bing',
    'not_understood',
    200,
    `${FORM}${each(({ title, url }) => `<div><a href="${escaped(url)}">${title}</a><div>No results found.</div></div>`)}`,
  ],
  [
    'duckduckgo',
    'not_understood',
    200,
    `${FORM}<div>no results</div><h2><a href="https://apps.example/">Get our app</a></h2>`,
  ],
  ['google', 'not_understood', 200, ''],
] as const;
