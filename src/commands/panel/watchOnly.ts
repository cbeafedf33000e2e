import { controlView, takesPersonInput } from '../../browser/control/controlView';
import type { Tab } from '../../browser/tab';
import { TillerError } from '../../protocol/errors';

const ONLY_WATCHING = 'The agent has this tab, so nothing was changed. Take over, and try again.';

/** For what goes into the page. It waits until the page would know that as the person's. */
export async function requireHold(tab: Tab): Promise<void> {
  if (!(await takesPersonInput(tab))) throw new TillerError('forbidden', ONLY_WATCHING);
}

/** For what the browser does. It waits for nothing, since the page may be stuck, loading or showing a dialog. */
export function refuseIfWatching(tab: Tab): void {
  if (controlView(tab).mode === 'watching') throw new TillerError('forbidden', ONLY_WATCHING);
}
