import { offeredTabs } from '../../browser/personsTabs';
import type { Session } from '../../browser/session';
import { shorten } from '../../protocol/shorten';
import type { Reply } from '../command';
import { untrusted } from './untrusted';

const MAX_LISTED = 100;
const MAX_TITLE_LENGTH = 80;
const MAX_URL_LENGTH = 150;

/** Undefined if there are none, as in any browser but the person's own. */
export async function personsTabsReply(session: Session): Promise<Reply | undefined> {
  const offered = await offeredTabs(session);
  if (offered.length === 0) return undefined;
  const personsTabs = offered.map(({ id, url, title, isInUse = false, isGiven, isLeased }) => {
    return { id, url, title, isLeased, isInUse: isInUse && !isGiven && !session.options.followFocus };
  });
  const lines = personsTabs.slice(0, MAX_LISTED).map(({ id, url, title, isInUse, isLeased }) => {
    const obstacle = isLeased ? ' (leased)' : isInUse ? ' (in use)' : '';
    return `${id} ${JSON.stringify(shorten(title, MAX_TITLE_LENGTH))} ${shorten(url, MAX_URL_LENGTH)}${obstacle}`;
  });
  const more = offered.length > MAX_LISTED ? [`and ${offered.length - MAX_LISTED} more`] : [];
  const text = [
    "The person's tabs. select borrows one, and close gives it back.",
    untrusted(lines.join('\n')),
    ...more,
  ];
  return { text: text.join('\n'), data: { personsTabs } };
}
