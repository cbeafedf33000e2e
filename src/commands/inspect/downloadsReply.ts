import { whereIs, type Download } from '../../browser/downloads';
import type { Tab } from '../../browser/tab';
import type { Reply } from '../command';
import { includesText, listReply, shortUrl, type ListRequest } from './listing';

/** The downloads of the whole session, since the tab that began one has often closed. */
export function downloadsReply(tab: Tab, request: ListRequest): Promise<Reply> {
  const lineOf = (download: Download): string =>
    `${download.id} ${JSON.stringify(download.name)} from ${shortUrl(tab, download.url)}: ${outcomeOf(download)}`;
  return listReply(tab, request, {
    log: tab.session.downloads.entries,
    noun: 'downloads',
    matches: ({ name, url }) => includesText(tab, request.find, name, url),
    linesOf: (downloads) => downloads.map(lineOf),
    dataOf,
  });
}

function outcomeOf(download: Download): string {
  const { state, bytes, failure } = download;
  if (state === 'completed') return `${bytes} bytes at ${whereIs(download)}`;
  if (state === 'inProgress') return `under way, ${bytes} bytes so far`;
  return failure ? `stopped, since ${failure}` : 'failed';
}

function dataOf({ id, name, url, state, bytes, path, failure }: Download): object {
  return { id, name, url, state, bytes, failure, path: state === 'completed' ? path : undefined };
}
