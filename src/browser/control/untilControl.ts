import { toTillerError } from '../../protocol/errors';
import type { Session } from '../session';
import { heldError } from './control';
import type { Tab } from '../tab';

/** Long enough to ride out a glance, and short enough that an agent soon learns why nothing happens. */
const PATIENCE_MS = 2000;

/** Waits until the condition holds, testing it as the session changes. Unlike a turn's wait, it outlasts a dialog. */
export function untilControl(
  session: Session,
  condition: () => boolean,
  limitMs: number,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (): void => {
      clearTimeout(timer);
      unsubscribe();
      signal.removeEventListener('abort', finish);
      if (signal.aborted) reject(toTillerError(signal.reason));
      else resolve();
    };
    const timer = setTimeout(finish, limitMs);
    const unsubscribe = session.onChange.on(() => {
      if (condition()) finish();
    });
    signal.addEventListener('abort', finish);
    if (signal.aborted || condition()) finish();
  });
}

/** Waits briefly for a person to hand back the tab, or every tab of the session, and then refuses. */
export async function awaitHandBack(session: Session, signal: AbortSignal, tab?: Tab): Promise<void> {
  const held = (): Tab | undefined => session.control.heldTabs.find((candidate) => !tab || candidate === tab);
  if (!held()) return;
  await untilControl(session, () => !held(), Math.min(PATIENCE_MS, session.options.callTimeoutMs / 2), signal);
  const still = held();
  if (still) throw heldError(still);
}
