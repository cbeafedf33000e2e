import { messageOf } from '../../protocol/errors';
import { withoutLinks } from '../plainText';

/** What an input box should say of a text that `parse` refuses. */
export function complaintOf(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    return withoutLinks(messageOf(error));
  }
}
