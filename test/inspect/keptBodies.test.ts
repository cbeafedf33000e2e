import { expect, test } from 'vitest';
import { Screencast } from '../../src/browser/live/screencast';
import type { Tab } from '../../src/browser/tab';
import { useAgent } from '../support/agent';

const agent = useAgent();

async function watchBriefly(tab: Tab) {
  const room = { width: 100, height: 100, pixelRatio: 1 };
  const cast = await new Promise<Screencast>((resolve) => {
    const started: Screencast = new Screencast(tab, room, () => resolve(started));
  });
  const detached = new Promise((resolve) => tab.session.root.on('Target.detachedFromTarget', resolve));
  cast.close();
  await detached;
}

test("a tab's bodies are kept, from before and after a live view has let go of it", async () => {
  await agent.open('Before');
  const [tab] = agent.runtime.sessions.all[0].tabs;
  await watchBriefly(tab);
  await agent.open('After');
  await agent.call('browser_navigate', { url: agent.site.crossSite(agent.site.page('Elsewhere')) });
  const documents = tab.network.requests.after(0).filter(({ type }) => type === 'Document');
  const bodies = await Promise.all(documents.map((request) => tab.network.bodies.received(request)));
  expect(bodies.map(String)).toEqual(['Before', 'After', 'Elsewhere'].map((text) => expect.stringContaining(text)));
});
