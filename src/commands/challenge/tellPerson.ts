import { announceTabUse } from '../../browser/live/tabUse';
import type { Tab } from '../../browser/tab';
import type { Challenge } from '../../protocol/challenge';
import type { Call } from '../command';

/** Asks the person to take the tab over. Returns what the agent is told. */
export function askPerson(call: Call, tab: Tab, reason: string, challenge: Challenge | undefined): string {
  tab.session.control.ask(tab, call.caller, { agent: call.caller.name, text: reason, challenge });
  announceTabUse(call.sessions, tab);
  call.host.log.warn('An agent asks you to take over a tab', fieldsOf(call, tab, reason));
  return `The person is asked to take over tab ${tab.id}. ${whereabouts(call, tab)} Call browser_challenge with action wait.`;
}

export function notifyPerson(call: Call, tab: Tab, text: string): string {
  tab.session.control.setNote(tab, { agent: call.caller.name, text });
  call.host.log.warn('An agent has a message for you', fieldsOf(call, tab, text));
  return `The message is on tab ${tab.id}. ${whereabouts(call, tab)}`;
}

/** A person who is not watching reads the agent's own output, so the agent can pass this on. It holds no token. */
function whereabouts({ host, dashboardAddress }: Call, { session }: Tab): string {
  if (host.notifiesPerson) return 'Their editor shows a notification.';
  const places = [dashboardAddress && `at ${dashboardAddress}`, session.hasWindow && "in the browser's window"];
  const where = places.filter(Boolean).join(' or ');
  return where ? `Tell them that they find it ${where}.` : 'Tiller has no dashboard, so only its log shows this.';
}

function fieldsOf({ caller, dashboardAddress }: Call, tab: Tab, reason: string): Record<string, string | undefined> {
  return { agent: caller.name, reason, session: tab.session.id, tab: tab.id, dashboard: dashboardAddress };
}
