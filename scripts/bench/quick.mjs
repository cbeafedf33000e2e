// /v1/markdown in a fresh browser, beside a navigation to the same page in a session that is open.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, withSite } from './measure.mjs';
import { withTiller } from './serve.mjs';

const ROUNDS = 9;
/** Long enough for the next browser to be ready. */
const REST_MS = 2500;
const PAGES = { 'short article': 3, 'long article': 60 };

const section = (index) => `<h2>Passage ${index}</h2>
  <p>${'The ebb runs <em>hardest</em> off the point, so keep to the buoyed channel. '.repeat(8)}<a href="/${index}">Chart</a>
  <ul><li>Depth: ${index} m<li>Holding: mud</ul>`;

function answer(path) {
  const sections = Array.from({ length: parseInt(path.slice(1)) || 0 }, (_, index) => section(index));
  return `<!doctype html><title>Pilot</title><nav><a href="/">Home</a></nav><main><h1>Pilot</h1>${sections.join('')}</main>`;
}

export function measureQuick() {
  return withSite(answer, (origin) =>
    withTiller(async ({ post }) => {
      const time = async (path, url) => {
        await sleep(REST_MS);
        const start = performance.now();
        const { title } = await post(path, { url });
        if (title !== 'Pilot') throw new Error(`${path} did not read the page.`);
        return performance.now() - start;
      };
      const rows = {};
      for (const [name, sections] of Object.entries(PAGES)) {
        const rounds = [];
        for (let round = 0; round <= ROUNDS; round++) {
          const url = `${origin}/${sections}?round=${round}`;
          rounds.push([await time('/v1/tools/browser_navigate', url), await time('/v1/markdown', url)]);
        }
        // The first round starts the browsers.
        const [navigateMs, markdownMs] = [0, 1].map((side) =>
          Math.round(median(rounds.slice(1).map((pair) => pair[side]))),
        );
        rows[name] = { navigateMs, markdownMs, ratio: Number((markdownMs / navigateMs).toFixed(2)) };
      }
      return rows;
    }),
  );
}
