// What each further session costs in memory, with one page open in it.
import { setTimeout as sleep } from 'node:timers/promises';
import { SHOP } from './loop.mjs';
import { memoryMiB, ownMemoryMiB, withSite } from './measure.mjs';
import { withTiller } from './serve.mjs';
import { installPeer, SERVERS, withServer } from './servers.mjs';

const FURTHER = 6;
const REST_MS = 3000;

export async function measureSessions() {
  await installPeer();
  return withSite(
    () => SHOP,
    async (url) => ({ Tiller: await measureTiller(url), 'Playwright MCP': await measurePeer(url, []) }),
  );
}

function measureTiller(url) {
  const measure = async ({ post, pid }) => {
    const openAndWeigh = async (count) => {
      for (let opened = 0; opened < count; opened++) {
        const { id } = await post('/v1/sessions', {});
        await post('/v1/tools/browser_navigate', { session: id, url });
      }
      await sleep(REST_MS);
      return { all: memoryMiB(pid), own: ownMemoryMiB(pid) };
    };
    const first = await openAndWeigh(1);
    const last = await openAndWeigh(FURTHER);
    const each = (key) => Math.round((last[key] - first[key]) / FURTHER);
    return { firstMiB: first.all, eachFurtherMiB: each('all'), ofThatInServerMiB: each('own') };
  };
  return withTiller(measure, ['--max-sessions', String(FURTHER + 1)]);
}

/** Over stdio, each of its sessions is a server. */
function measurePeer(url, pids, firstMiB) {
  return withServer(SERVERS['Playwright MCP'], async (agent) => {
    await agent.open(url);
    const all = [...pids, agent.pid];
    const weigh = () => sleep(REST_MS).then(() => all.reduce((total, pid) => total + memoryMiB(pid), 0));
    if (all.length <= FURTHER) return measurePeer(url, all, firstMiB ?? (await weigh()));
    return { firstMiB, eachFurtherMiB: Math.round(((await weigh()) - firstMiB) / FURTHER) };
  });
}
