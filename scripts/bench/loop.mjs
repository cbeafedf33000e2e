// An agent's everyday steps, each timed until its reply shows the result.
import { setTimeout as delay } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { median, memoryMiB, sample, withSite } from './measure.mjs';
import { installPeer, SERVERS, withServer } from './servers.mjs';

const LATENCY_MS = 100;
const LABELS = ['Name', 'Company', 'Street', 'City', 'Region', 'Postcode', 'Phone', 'Note'];

const product = (index) => `<li><h3><a href="/product/${index}">Lantern ${index}</a></h3>
  <p>Brass, ${20 + index} cm. <b>${30 + index} EUR</b></p><button>Keep lantern ${index}</button></li>`;

export const SHOP = `<!doctype html><title>Chandlery</title><h1>Chandlery</h1><output>Empty</output>
  <button id="add">Add rope</button> <button id="quote">Get quote</button>
  <form>${LABELS.map((label) => `<p><label>${label} <input name="${label}"></label>`).join('')}<button>Ship</button></form>
  <ul>${Array.from({ length: 60 }, (_, index) => product(index)).join('')}</ul>
  <script>
    const output = document.querySelector('output');
    let ropes = 0;
    let quotes = 0;
    add.onclick = () => (output.value = ++ropes + ' ropes');
    quote.onclick = async () => (output.value = (await (await fetch('/quote')).text()) + ' ' + ++quotes);
    document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      output.value = 'Shipping to ' + new Set(new FormData(event.target).values()).values().toArray();
    };
  </script>`;

const answer = (path) => (path === '/quote' ? delay(LATENCY_MS, 'Quote no.') : SHOP);

export async function measureLoop() {
  await installPeer();
  return withSite(answer, async (origin) => {
    const rows = {};
    for (const [name, server] of Object.entries(SERVERS)) {
      const start = await timeStart(server, origin);
      rows[name] = { ...start, ...(await withServer(server, (agent) => timeSteps(agent, origin))) };
    }
    return rows;
  });
}

async function timeStart(server, origin) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    await withServer(server, async (agent) => {
      await agent.open(origin);
      times.push(performance.now() - start);
    });
  }
  return { startMs: Math.round(median(times)) };
}

async function timeSteps(agent, origin) {
  const open = await sample(7, (round) => agent.open(`${origin}/?visit=${round}`));
  const page = await agent.snapshot();
  const step = async (fields, button, result) => {
    const reply = await agent.fillAndClick(fields, agent.refOf(page, button));
    if (!reply.includes(result)) throw new Error(`The reply does not show "${result}".`);
    return reply;
  };
  const fieldsWith = (value) => LABELS.map((label) => ({ ref: agent.refOf(page, label), value }));

  const click = await sample(15, (round) => step([], 'Add rope', `${round} ropes`));
  const request = await sample(7, (round) => step([], 'Get quote', `Quote no. ${round}`));
  const form = await sample(5, (round) => step(fieldsWith(`Pier ${round}`), 'Ship', `Shipping to Pier ${round}`));
  return {
    openMs: open.ms,
    openTokens: open.tokens,
    clickMs: click.ms,
    clickTokens: click.tokens,
    requestMs: request.ms,
    formMs: form.ms,
    formTokens: form.tokens,
    toolTokens: countTokens(JSON.stringify(await agent.tools())),
    memoryMiB: memoryMiB(agent.pid),
  };
}
