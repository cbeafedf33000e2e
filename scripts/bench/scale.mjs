// How a snapshot's time and memory grow with the page. Each size gets a fresh server and browser.
import { memoryMiB, sample, withSite } from './measure.mjs';
import { installPeer, SERVERS, withServer } from './servers.mjs';

const SIZES = [1000, 10_000, 100_000];
const ELEMENTS_IN_ROW = 5;

const row = (index) => `<tr><td>Berth ${index}<td>${index % 40} m<td><a href="/berth/${index}">Book</a>`;

/** Tiller does not walk a page again that has stood still, so this one keeps changing. */
const CLOCK = '<script>setInterval(() => (document.documentElement.dataset.now = Date.now()), 4)</script>';

function answer(path) {
  const length = (Number(path.slice(1)) || 0) / ELEMENTS_IN_ROW;
  const rows = Array.from({ length }, (_, index) => row(index));
  return `<!doctype html><title>Berths</title>${CLOCK}<table>${rows.join('')}`;
}

export async function measureScale() {
  await installPeer();
  return withSite(answer, async (origin) => {
    const rows = {};
    for (const [name, server] of Object.entries(SERVERS)) {
      for (const size of SIZES) {
        rows[`${name}, ${size} elements`] = await withServer(server, (agent) => measureSize(agent, origin, size)).catch(
          (error) => ({ failure: error.message.slice(0, 60) }),
        );
      }
    }
    return rows;
  });
}

async function measureSize(agent, origin, size) {
  await agent.open(`${origin}/${ELEMENTS_IN_ROW}`);
  const before = memoryMiB(agent.pid);
  await agent.open(`${origin}/${size}`);
  const { ms } = await sample(3, async () => {
    const lastRow = `Berth ${size / ELEMENTS_IN_ROW - 1}`;
    if (!(await agent.snapshot()).includes(lastRow)) throw new Error('The snapshot lacks the last row.');
    return '';
  });
  const addedMiB = before === undefined ? undefined : memoryMiB(agent.pid) - before;
  return { snapshotMs: ms, microsecondsEach: Math.round((1000 * ms) / size), addedMiB };
}
