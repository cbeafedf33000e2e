import { shorten } from '../../protocol/shorten';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';

const MAX_QUOTED_VALUE = 100;

/** What a field holds now. Undefined if it has gone, or a dialog has opened, which is no failure of a fill. */
export async function heldValue(turn: Turn, { document, id }: Target): Promise<string | undefined> {
  return (await turn.call(document, 'facts', id).catch(ignoreUnreadable))?.value;
}

/** The same for a message, which must not give a password away. */
export async function quoteHeld(turn: Turn, { document, id }: Target): Promise<string> {
  const facts = await turn.call(document, 'facts', id).catch(ignoreUnreadable);
  return !facts || facts.isSecret ? 'something else' : JSON.stringify(shorten(facts.value, MAX_QUOTED_VALUE));
}
