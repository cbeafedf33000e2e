import * as z from 'zod';
import { awaitHandBack } from '../browser/control/untilControl';
import { refreshTitle } from '../browser/live/refreshTitle';
import { navigate } from '../browser/navigate';
import { borrowTab, isPersonsTabId } from '../browser/personsTabs';
import type { Session } from '../browser/session';
import type { WrittenLists } from '../policy/domainRules';
import { TillerError } from '../protocol/errors';
import { recordClosing, recordNavigation, recordOpening } from '../recording/tabSteps';
import { admitUrl } from './admit';
import { replyOnArrival } from './challenge/meetChallenge';
import { defineCommand, tabAddressSchema, type Call, type Reply, type TabAddress } from './command';
import { checkLists, domainLists } from './narrowing';
import { tabOutput } from './outputs/stateOutputs';
import { personsTabsReply } from './replies/personsTabsReply';
import { snapshotReply } from './replies/snapshotReply';
import { describeTab, summariseTab } from './replies/tabEvents';
import { untrusted } from './replies/untrusted';

const MAX_GROUP_NAME = 60;

export const browserPage = defineCommand({
  name: 'browser_page',
  title: 'Tabs',
  description: 'Tabs. open and select set your default tab and return its snapshot. A popup is never selected for you.',
  effect: 'write',
  core: true,
  input: {
    action: z.enum(['open', 'list', 'select', 'close', 'narrow', 'group', 'ungroup']),
    url: z.string().optional(),
    name: z.string().trim().max(MAX_GROUP_NAME).optional(),
    ...domainLists,
    session: z.string().optional(),
    tab: z.string().optional(),
  },
  output: tabOutput,
  scope: ({ action }) => (action.endsWith('group') ? 'act' : 'read'),
  async run(call, { action, url, name, allow, deny, ...named }) {
    // Nothing is closed on a guess: an empty id may be a script's unset variable.
    const address = action === 'close' ? named : tabAddressSchema.parse(named);
    const lists = { allow, deny };
    checkLists(action, 'open', lists);
    if (action === 'open') return open(call, address, url, lists);
    if (url !== undefined) throw new TillerError('invalid_input', `${action} takes no url. Give a tab, such as t2.`);
    const session = await call.sessions.resolve(call.caller, address.session);
    if (action === 'list') return list(call, session);
    if (action === 'close') return close(call, session, address);
    if (action === 'group' || action === 'ungroup') {
      return group(call, address, action === 'group' ? (name ?? '') : undefined);
    }
    if (action === 'narrow') {
      const tab = address.tab ? session.tab(address.tab) : await session.defaultTab(call.caller);
      await session.browser.shared?.use(tab.targetId, call.caller);
      await session.rules.narrow(lists, tab);
      return list(call, session, [`Narrowed tab ${tab.id}, and the tabs that it opens.`]);
    }
    if (address.tab === undefined) throw new TillerError('invalid_input', 'select needs a tab. List them first.');
    const isPersons = session.browser.shared && isPersonsTabId(address.tab);
    const tab = isPersons ? await borrowTab(session, call.caller, address.tab) : session.tab(address.tab);
    await session.browser.shared?.use(tab.targetId, call.caller);
    session.selectTab(call.caller, tab);
    return call.onTab({ session: session.id, tab: tab.id }, (turn) =>
      snapshotReply(turn, { remarks: [`Selected tab ${turn.tab.id}.`] }),
    );
  },
});

async function open(call: Call, address: TabAddress, typed: string | undefined, lists: WrittenLists): Promise<Reply> {
  const url =
    typed === undefined ? undefined : await admitUrl(call, typed, { session: address.session, isNewTab: true });
  const session = await call.sessions.resolve(call.caller, address.session);
  const tab = await session.openTab();
  recordOpening(tab);
  const reply = await call
    .onTab({ session: session.id, tab: tab.id }, async (turn) => {
      await session.rules.narrow(lists, tab);
      if (url) await recordNavigation(tab, url, () => navigate(turn, url));
      return replyOnArrival(call, turn, { remarks: [`Opened tab ${tab.id}.`] }, snapshotReply);
    })
    .catch(async (error: unknown) => {
      // A failed call leaves no tab behind that its caller was never told of.
      if (!session.control.holdOn(tab)) await tab.close();
      throw error;
    });
  session.selectTab(call.caller, tab);
  return reply;
}

async function list({ caller }: Call, session: Session, remarks: string[] = []): Promise<Reply> {
  await Promise.all(session.tabs.map(refreshTitle));
  const current = session.currentTab(caller);
  const lines = session.tabs.map((tab) => `${describeTab(tab)}${tab === current ? ' (selected)' : ''}`);
  const tabs = session.tabs.map((tab) => ({ ...summariseTab(tab), selected: tab === current }));
  const listing = lines.length > 0 ? untrusted(lines.join('\n')) : 'No tabs are open.';
  const persons = await personsTabsReply(session);
  const text = [...remarks, listing, persons?.text].filter(Boolean).join('\n');
  return { text, data: { session: session.id, tabs, ...persons?.data } };
}

function group(call: Call, address: TabAddress, name: string | undefined): Promise<Reply> {
  if (name === '') throw new TillerError('invalid_input', 'group needs a name.');
  return call.onTab(address, async ({ tab }) => {
    const { shared } = tab.session.browser;
    if (!shared) throw new TillerError('unsupported', 'Tabs can be grouped only through the bridge.');
    await shared.group(tab.targetId, name);
    return { text: `${name === undefined ? 'Ungrouped' : 'Grouped'} tab ${tab.id}.` };
  });
}

/** It does not wait for the tab's other calls, so that a stuck page can always be closed. */
async function close(call: Call, session: Session, address: TabAddress): Promise<Reply> {
  const tab = address.tab === undefined ? session.currentTab(call.caller) : session.tab(address.tab);
  if (!tab) return list(call, session);
  await awaitHandBack(session, call.signal, tab);
  const { shared } = session.browser;
  shared?.lease(tab.targetId, call.caller);
  const outcome = shared?.isBorrowed(tab.targetId) ? `Gave tab ${tab.id} back to the person.` : `Closed tab ${tab.id}.`;
  await recordClosing(tab);
  await tab.close();
  return list(call, session, [outcome]);
}
