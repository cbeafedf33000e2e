import type { Caller } from '../protocol/caller';
import { TillerError } from '../protocol/errors';
import type { Sessions } from './sessions';
import type { Tab } from './tab';

/** Names a tab among all sessions, such as `s1a2b3c.t1`. */
export function wholeIdOf({ session, id }: Tab): string {
  return `${session.id}.${id}`;
}

export function tabWithWholeId(sessions: Sessions, caller: Caller, id: string): Tab | undefined {
  return sessions
    .list(caller)
    .flatMap(({ tabs }) => tabs)
    .find((tab) => wholeIdOf(tab) === id);
}

export function findTab(sessions: Sessions, caller: Caller, id: string): Tab {
  const tab = tabWithWholeId(sessions, caller, id);
  if (tab) return tab;
  const form = 'An id is a session and a tab, such as s1a2b3c.t1, and only its own token reaches it.';
  throw new TillerError('tab_gone', `There is no open tab ${JSON.stringify(id.slice(0, 40))}. ${form}`);
}
