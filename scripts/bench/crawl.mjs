// 100 pages of Python's manual, read by a crawl and by the loop that a person would write with Playwright.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { chromium } from 'playwright-core';
import { BROWSER } from '../browser.mjs';
import { withManual } from './manual.mjs';
import { median } from './measure.mjs';
import { SERVERS, withServer } from './servers.mjs';

const PAGES = 100;
const ROUNDS = 3;
const READABILITY = createRequire(import.meta.url).resolve('@mozilla/readability/Readability.js');

export async function measureCrawl() {
  return withManual(async (origin) => {
    const crawls = [];
    const loops = [];
    for (let round = 0; round < ROUNDS; round++) {
      crawls.push(await crawl(`${origin}/library/index.html`));
      loops.push(await loop([...crawls[round].texts.keys()]));
    }
    const shown = await shownTexts(new Set(crawls.flatMap(({ texts }) => [...texts.keys()])));
    const [tiller, playwright] = [crawls, loops].map((runs) => summarise(runs, shown));
    return { Tiller: { ...tiller, speedUp: rounded(playwright.ms / tiller.ms, 2) }, 'Playwright loop': playwright };
  });
}

/** From the call that starts the browser until every text has arrived, over MCP. */
function crawl(url) {
  return withServer(SERVERS.Tiller, async ({ call }) => {
    const start = performance.now();
    const asked = { waitMs: 100_000, maxChars: 2_000_000 };
    const replies = [await call('browser_crawl', { url, maxPages: PAGES, ...asked })];
    for (let more; (more = /\nMore.*: cursor (\d+(?:\.\d+)?).*(?:\nSensitive.*)?$/.exec(replies.at(-1)));) {
      replies.push(await call('browser_crawl', { cursor: more[1], ...asked }));
    }
    const ms = performance.now() - start;
    const texts = new Map();
    for (const [, page, text] of replies
      .join('')
      .matchAll(/<untrusted-page url="(.*?)".*\n([^]*?)\n<\/untrusted-page>/g)) {
      texts.set(page, (texts.get(page) ?? '') + withoutMarkup(text));
    }
    if (texts.size !== PAGES) throw new Error(`The crawl gave ${texts.size} pages: ${replies[0].slice(0, 500)}`);
    return { ms, texts };
  });
}

/** From the browser's start. It is given the crawl's addresses, so it has no links to find and no Markdown to write. */
async function loop(urls) {
  const readability = await readFile(READABILITY, 'utf8');
  const read = `(() => { ${readability}; return new Readability(document.cloneNode(true)).parse()?.textContent ?? '' })()`;
  const start = performance.now();
  return withPage(async (page) => {
    const texts = new Map();
    for (const url of urls) {
      await page.goto(url);
      texts.set(url, await page.evaluate(read));
    }
    return { ms: performance.now() - start, texts };
  });
}

/** What each page shows in its main part. This is not timed. */
function shownTexts(urls) {
  return withPage(async (page) => {
    const texts = new Map();
    for (const url of urls) {
      await page.goto(url);
      texts.set(url, await page.innerText('[role=main]'));
    }
    return texts;
  });
}

async function withPage(use) {
  const browser = await chromium.launch({ executablePath: BROWSER, args: ['--disable-background-networking'] });
  try {
    return await use(await browser.newPage());
  } finally {
    await browser.close();
  }
}

function summarise(runs, shown) {
  const recalls = runs.flatMap(({ texts }) => [...texts].map(([url, text]) => recall(shown.get(url), text)));
  return {
    ms: Math.round(median(runs.map(({ ms }) => ms))),
    rounds: runs.map(({ ms }) => Math.round(ms)).join(' '),
    meanRecall: rounded(recalls.reduce((sum, share) => sum + share) / recalls.length, 3),
    worstRecall: rounded(Math.min(...recalls), 3),
  };
}

/** The share of the shown words that the text has, each as often as it is shown. */
function recall(shown, text) {
  const wordsOf = (some) => some.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const left = new Map();
  for (const word of wordsOf(text)) left.set(word, (left.get(word) ?? 0) + 1);
  const wanted = wordsOf(shown);
  const found = wanted.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word) >= 0);
  return found.length / wanted.length;
}

/** The words of a link's address must not count as the page's. */
function withoutMarkup(markdown) {
  return markdown.replace(/\]\(http(?:\\.|[^)\\])*\)/g, ']');
}

function rounded(number, digits) {
  return Number(number.toFixed(digits));
}
