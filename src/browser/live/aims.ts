import { Emitter, type Unsubscribe } from '../../protocol/emitter';
import type { Point } from '../../protocol/pageApi';
import type { Tab } from '../tab';
import type { Target } from '../target';

export type Aim = Target | Point;

const aims = new WeakMap<Tab, Emitter<Aim>>();

/** Tells the live views what an agent is about to act on. With nobody watching, this is one look-up. */
export function announceAim(tab: Tab, aim: Aim): void {
  aims.get(tab)?.emit(aim);
}

export function onAim(tab: Tab, listener: (aim: Aim) => void): Unsubscribe {
  const emitter = aims.get(tab) ?? new Emitter<Aim>();
  aims.set(tab, emitter);
  return emitter.on(listener);
}
