// Runs the parts of the benchmark that are named as arguments, or all of them. docs/performance.md gives the method.
import { setUp } from './setUp.mjs';

// Imported late, because they need the dependencies.
const PARTS = {
  loop: async () => (await import('./bench/loop.mjs')).measureLoop(),
  scale: async () => (await import('./bench/scale.mjs')).measureScale(),
  sessions: async () => (await import('./bench/sessions.mjs')).measureSessions(),
  load: async () => (await import('./bench/load.mjs')).measureLoad(),
  live: async () => (await import('./bench/liveView.mjs')).measureLiveView(),
  quick: async () => (await import('./bench/quick.mjs')).measureQuick(),
  crawl: async () => (await import('./bench/crawl.mjs')).measureCrawl(),
  research: async () => (await import('./bench/research.mjs')).measureResearch(),
  stop: async () => (await import('./bench/stop.mjs')).measureStop(),
  kill: async () => (await import('./bench/kill.mjs')).measureKill(),
  activation: async () => (await import('./bench/activation.mjs')).measureActivation(),
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part ${JSON.stringify(unknown)}. The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(1);
}

await setUp();
for (const name of asked) {
  console.log(`\n${name}`);
  console.table(await PARTS[name]());
}
