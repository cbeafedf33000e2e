import { TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import { untrusted } from './untrusted';

const MAX_MESSAGE_LENGTH = 2000;

/** Why code that ran in a page gave no result, though it did not fail. */
export const NO_RESULT = {
  navigated: 'The page navigated before the script gave a result. Take a snapshot.',
  heldByDialog: 'A dialog holds the script, so there is no result. Answer it with a "dialog" step in browser_act.',
};

/** The page decides what an error says, so its message is marked as the page's. */
export function scriptError(lead: string, message: string): TillerError {
  return new TillerError('script_error', `${lead}:\n${untrusted(shorten(message, MAX_MESSAGE_LENGTH))}`);
}
