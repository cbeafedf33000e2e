import { TillerError } from '../../protocol/errors';
import type { Tab } from '../tab';
import type { Turn } from '../turn';
import { shownSecret } from './shownSecret';

// A script can spell a secret in a way that no mask knows, so an agent's script and a secret never share a page.

/** Which of each tab's documents, by their count, an agent's script last ran in. */
const scripted = new WeakMap<Tab, number>();

export async function admitScript(turn: Turn): Promise<void> {
  const held = await shownSecret(turn, 'all');
  if (held !== undefined) {
    const cause = `A script is refused while the page holds ${held}.`;
    throw new TillerError('blocked_by_policy', `${cause} Submit or empty its field, or go to another page.`);
  }
  scripted.set(turn.tab, turn.tab.load.documentCount);
}

export function refuseScriptedPage(tab: Tab, name: string): void {
  if (scripted.get(tab) !== tab.load.documentCount) return;
  const cause = `${name} is not entered in a page that browser_evaluate has run in, since its script may be listening.`;
  throw new TillerError('blocked_by_policy', `${cause} Reload the page, and fill again.`);
}
