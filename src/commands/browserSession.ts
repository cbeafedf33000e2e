import * as z from 'zod';
import { awaitHandBack } from '../browser/control/untilControl';
import type { Session } from '../browser/session';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { SOURCES } from '../store/policyFile';
import { defineCommand, optionalId, type Call, type Reply } from './command';
import { checkLists, domainLists } from './narrowing';
import { sessionOutput } from './outputs/stateOutputs';
import { summariseTab } from './replies/tabEvents';

export const browserSession = defineCommand({
  name: 'browser_session',
  title: 'Sessions',
  description:
    'Isolated browsers. Optional: your first call makes one. info gives a CDP URL for Playwright or Puppeteer. allow, deny: domains.',
  effect: 'write',
  input: {
    action: z.enum(['create', 'list', 'info', 'select', 'close', 'narrow']),
    profile: z.string().optional().describe('Named profile that keeps logins'),
    headed: z.boolean().optional(),
    source: z.enum(SOURCES).optional(),
    incognito: z.boolean().optional(),
    ...domainLists,
    session: z.string().optional(),
  },
  output: sessionOutput,
  scope: () => 'read',
  async run(call, { action, profile, headed, source, incognito, session: named, ...lists }) {
    // Nothing is closed on a guess: an empty id may be a script's unset variable.
    const id = action === 'close' ? named : optionalId.parse(named);
    const { sessions, caller } = call;
    checkLists(action, 'create', lists);
    switch (action) {
      case 'list':
        return list(call);
      case 'create': {
        if (id) throw new TillerError('invalid_input', 'A new session gets its own id. To name a login, use profile.');
        if (incognito && profile) throw new TillerError('invalid_input', 'incognito has no logins. Leave out profile.');
        const session = await sessions.open(caller, { profile, headed, source, incognito });
        await session.rules.narrow(lists);
        // Raw CDP clients expect a browser to have a tab, but the person's own gets none that is not needed.
        if (!session.browser.shared) await session.defaultTab(caller);
        sessions.select(caller, session);
        return details(call, session);
      }
      case 'info':
        return details(call, await sessions.resolve(caller, id));
      case 'narrow': {
        const session = await sessions.resolve(caller, id);
        await session.rules.narrow(lists);
        return { text: `Narrowed session ${session.id} for as long as it lasts.`, data: summarise(session) };
      }
      case 'select': {
        if (id === undefined) throw new TillerError('invalid_input', 'select needs a session. List them first.');
        const session = sessions.get(caller, id);
        sessions.select(caller, session);
        return { text: `Selected session ${session.id}.`, data: summarise(session) };
      }
      case 'close': {
        const session = id === undefined ? sessions.selected(caller) : sessions.get(caller, id);
        if (!session) return { text: 'You have no session to close.', data: { closed: false } };
        await awaitHandBack(session, call.signal);
        await recordOf(session).questions.answered();
        await session.close();
        return { text: `Closed session ${session.id}.`, data: { id: session.id, closed: true } };
      }
    }
  },
});

function summarise(session: Session): Record<string, unknown> {
  return {
    id: session.id,
    browser: session.browser.product,
    source: session.source,
    whereabouts: session.browser.whereabouts,
    profile: session.profile,
    headed: session.hasWindow,
    createdAt: session.createdAt.toISOString(),
    createdBy: session.creator.name,
    tabs: session.tabs.map(summariseTab),
  };
}

function describe({ sessions, caller }: Call, session: Session): string {
  const facts = [
    session.browser.product,
    session.browser.whereabouts ?? (session.profile ? `profile ${session.profile}` : 'throw-away profile'),
    session.tabs.length === 1 ? '1 tab' : `${session.tabs.length} tabs`,
  ];
  return `${session.id}${sessions.selected(caller) === session ? ' (selected)' : ''}: ${facts.join(', ')}`;
}

function list(call: Call): Reply {
  const visible = call.sessions.list(call.caller);
  const text = visible.map((session) => describe(call, session)).join('\n') || 'No sessions are open.';
  return { text, data: { sessions: visible.map(summarise) } };
}

async function details(call: Call, session: Session): Promise<Reply> {
  const cdpUrl = call.access.has(call.caller, 'cdp') ? await call.cdpUrl(session.id) : undefined;
  const text = `Session ${describe(call, session)}${cdpUrl ? `\ncdpUrl: ${cdpUrl}` : ''}`;
  return { text, data: { ...summarise(session), cdpUrl } };
}
