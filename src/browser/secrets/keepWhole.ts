import { TillerError } from '../../protocol/errors';
import type { FieldChoice } from '../../protocol/pageApi';
import type { Chord } from '../actions/keys';
import { focusedTarget } from '../actions/locate';
import { ignoreUnreadable, type Turn } from '../turn';
import { shownSecret } from './shownSecret';

// A secret is recognised only while it is whole, so an agent may neither edit one nor take a piece of it.

/** `isLeaving` is for a key that leaves a one-line field. In any other, Enter is an edit. */
export async function refuseEditOfSecret(turn: Turn, isLeaving = false): Promise<void> {
  const { secrets } = turn.tab.session;
  if (secrets.isEmpty) return;
  const focused = await focusedTarget(turn).catch(ignoreUnreadable);
  const facts = focused && (await turn.call(focused.document, 'facts', focused.id).catch(ignoreUnreadable));
  if (!facts || facts.entry === 'none' || (isLeaving && facts.entry === 'text')) return;
  const held = secrets.firstIn(facts.value);
  if (!held) return;
  const cause = `The field holds ${held.name}, which cannot be edited or copied.`;
  throw new TillerError('blocked_by_policy', `${cause} Submit it, press Tab, or replace it with fill.`);
}

export async function refuseKeysOnSecret(turn: Turn, { modifiers, key }: Chord): Promise<void> {
  if (key.key === 'Tab' || key.key === 'Escape') return;
  await refuseEditOfSecret(turn, key.key === 'Enter');
  const holds = (...names: string[]): boolean => modifiers.some((held) => names.includes(held.key));
  const isCopy = holds('Control', 'Meta') && /^(c|x|insert)$/i.test(key.key);
  const isCut = holds('Shift') && key.key === 'Delete';
  if (isCopy || isCut) await refuseWhileShown(turn, 'Copying');
}

/** For what would carry the page's text off in a form that cannot be masked. */
export async function refuseWhileShown(turn: Turn, deed: string, fields: FieldChoice = 'copyable'): Promise<void> {
  const shown = await shownSecret(turn, fields);
  if (shown === undefined) return;
  const remedy = fields === 'none' ? 'Use browser_snapshot' : 'Empty the field that holds it';
  const cause = `${deed} is refused while the page shows ${shown}.`;
  throw new TillerError('blocked_by_policy', `${cause} ${remedy}, or go to another page.`);
}
