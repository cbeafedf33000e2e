import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeAll } from 'vitest';
import type { Answer, Card } from '../../src/protocol/approvals';
import { PERSON } from '../../src/protocol/caller';
import type { Options } from '../../src/protocol/options';
import { useAgent } from '../support/agent';

/** Names under .localhost are this machine, with no look-up. */
export const BANK = 'mybank.localhost';

export const CHECKOUT = `<h1>Rope</h1><p id="total">Total: $12.50</p>
  <form method="post" action="/done">
    <label>Address <input name="address" value="1 Quay Street"></label>
    <label>Card number <input name="card" value="4242 4242 4242 4242"></label>
    <label>Password <input name="password" type="password" value="hunter2-again"></label>
    <button>Pay now</button>
  </form>`;

export const click = (text: string) => ({ action: 'click', text });

/** An agent with a named profile, for one test file. `done` counts the requests that a consequential step makes. */
export function useSignedIn(options: Partial<Options> = {}) {
  const agent = useAgent({ profile: 'work', allowedHosts: ['127.0.0.1', 'localhost', BANK], ...options });
  let leave = () => {};

  beforeAll(() => {
    agent.site.route('/done', (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Thank you</h1>');
    });
  });
  afterEach(async () => {
    leave();
    agent.site.hits.length = 0;
    await rm(join(agent.runtime.dataDir, 'sites'), { recursive: true, force: true });
  });

  /** A person at a view, who answers each card as `decide` says. Returns the cards that they are shown. */
  function person(decide: Answer | ((card: Card) => Promise<Answer | undefined>)) {
    const { approvals, pipeline } = agent.runtime;
    const shown: Card[] = [];
    leave();
    leave = approvals.attend(async () => {
      const card = approvals.cards.find((open) => !shown.includes(open));
      if (!card) return;
      shown.push(card);
      const action = typeof decide === 'string' ? decide : await decide(card);
      if (action) await pipeline.run(PERSON, 'panel_approval', { card: card.id, action });
    });
    return shown;
  }

  return {
    agent,
    person,
    done: () => agent.site.hits.filter((path) => path === '/done').length,
    atBank: (url: string) => url.replace('127.0.0.1', BANK),
    /** Runs a script as the page itself would. */
    inPage: (expression: string) => agent.runtime.sessions.all[0].tabs[0].cdp.send('Runtime.evaluate', { expression }),
  };
}
