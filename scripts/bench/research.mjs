// Whether research over Python's manual finds the section that answers a question. The search goes through searx.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import MiniSearch from 'minisearch';
import { PYTHON_DOCS } from '../debianPackages.mjs';
import { importSource } from '../importSource.mjs';
import { withManual } from './manual.mjs';
import { median, withSite } from './measure.mjs';
import { FIRST_QUESTIONS, HELD_OUT_QUESTIONS, LATER_QUESTIONS } from './researchQuestions.mjs';
import { withTiller } from './serve.mjs';

const TOP = 3;
const RESULTS = 10;
/** Lists of every name in the manual, which a search engine would leave out. */
const INDEX_PAGE = /^(genindex|py-modindex|contents|search)/;

const { startSearx, termOf, termsOfQuery } = await importSource(
  'test/support/searx.ts',
  'src/research/evidence/terms.ts',
);

export function measureResearch() {
  return withManual(async (origin) =>
    withSite(await fullTextSearch(origin), async (engine) => {
      const searx = await startSearx(`${engine}/`);
      const flags = ['--search-providers', 'searxng', '--searxng-url', searx.origin];
      const measure = async ({ post }) => ({
        'First ten': await score(post, origin, FIRST_QUESTIONS),
        'Later ten': await score(post, origin, LATER_QUESTIONS),
        'Held-out ten': await score(post, origin, HELD_OUT_QUESTIONS),
      });
      return withTiller(measure, flags).finally(searx.close);
    }),
  );
}

/** The engine behind searx: whole pages, ranked by their words. It knows nothing of sections or of the questions. */
async function fullTextSearch(origin) {
  const index = new MiniSearch({ fields: ['title', 'text'], storeFields: ['title'], processTerm: termOf });
  const paths = await readdir(PYTHON_DOCS, { recursive: true });
  for (const id of paths.filter((path) => path.endsWith('.html') && !INDEX_PAGE.test(path)).sort()) {
    const html = await readFile(join(PYTHON_DOCS, id), 'utf8');
    index.add({ id, title: /<title>(.*?)</.exec(html)?.[1] ?? id, text: html.replace(/<[^>]*>/g, ' ') });
  }
  return (path) => {
    const query = new URL(path, origin).searchParams.get('q') ?? '';
    const found = index.search(query, { tokenize: termsOfQuery, processTerm: (term) => term }).slice(0, RESULTS);
    return JSON.stringify({ results: found.map(({ id, title }) => ({ url: `${origin}/${id}`, title, content: '' })) });
  };
}

/** One call for each question, with nothing but the question. */
async function score(post, origin, questions) {
  const rows = [];
  for (const [query, page, section] of questions) {
    const start = performance.now();
    const { chunks, sources } = await post('/v1/tools/browser_research', { query });
    const ms = performance.now() - start;
    const isRightPage = ({ url }) => url === `${origin}/${page}`;
    // The manual numbers some of its sections.
    const place =
      1 + chunks.findIndex((chunk) => isRightPage(chunk) && chunk.heading.replace(/^[\d.]+ /, '') === section);
    const row = { place, isPageRead: sources.some(isRightPage), ms };
    console.log(`${place > 0 ? `place ${place}` : row.isPageRead ? 'not given' : 'page not found'}: ${query}`);
    rows.push(row);
  }
  return {
    inTopThree: rows.filter(({ place }) => place > 0 && place <= TOP).length,
    first: rows.filter(({ place }) => place === 1).length,
    pageRead: rows.filter(({ isPageRead }) => isPageRead).length,
    medianMs: Math.round(median(rows.map(({ ms }) => ms))),
  };
}
