import { Emitter, type Unsubscribe } from '../../protocol/emitter';
import type { Sessions } from '../sessions';
import type { Tab } from '../tab';

interface TabUse {
  readonly emitter: Emitter<Tab>;
  last?: WeakRef<Tab>;
}

const uses = new WeakMap<Sessions, TabUse>();

function useOf(sessions: Sessions): TabUse {
  const use = uses.get(sessions) ?? { emitter: new Emitter<Tab>() };
  uses.set(sessions, use);
  return use;
}

/** Tells the live views that an agent's call has begun on a tab. */
export function announceTabUse(sessions: Sessions, tab: Tab): void {
  const use = useOf(sessions);
  use.last = new WeakRef(tab);
  use.emitter.emit(tab);
}

export function onTabUse(sessions: Sessions, listener: (tab: Tab) => void): Unsubscribe {
  return useOf(sessions).emitter.on(listener);
}

/** The tab that an agent used last, if it is still open. */
export function lastUsedTab(sessions: Sessions): Tab | undefined {
  const tab = useOf(sessions).last?.deref();
  return tab?.signal.aborted ? undefined : tab;
}
