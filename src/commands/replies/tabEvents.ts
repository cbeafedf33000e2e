import {
  addressForAgents,
  closedEntries,
  closedSiteOf,
  withoutClosedNotices,
} from '../../browser/approvals/closedContent';
import { whereIs, type Download } from '../../browser/downloads';
import { refreshTitle } from '../../browser/live/refreshTitle';
import type { RequestEntry } from '../../browser/networkLog';
import type { FaultNotice, Notice, NoticeKind } from '../../browser/notices';
import type { Tab } from '../../browser/tab';
import { ignoreDialogOpen, tabWithDialog, type Turn } from '../../browser/turn';
import { shorten } from '../../protocol/shorten';
import { traceFault, type TabEvent } from './faultEvents';

const MAX_URL_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 300;
const MAX_DIALOG_LENGTH = 1000;
/** Long enough for a nearby server to show where a popup leads, or to finish a small download. */
const OUTCOME_MS = 500;

/** The kinds in the order that they are told, each with its word for the ones left out. */
const PLURALS: [NoticeKind, string | undefined][] = [
  ['egress', undefined],
  ['tab', 'new tabs'],
  ['download', 'downloads'],
  ['fileChooser', 'file choosers'],
  ['externalLink', 'links to other programs'],
  ['resized', 'changes of size'],
  ['exception', 'exceptions'],
  ['failedRequest', 'failed requests'],
  // Only those of the app's own code are told, and it is not known how many of the rest are.
  ['consoleError', undefined],
];

/** What has happened in the tab since its agent was last told, one line each. An open dialog is always told. */
export async function takeEvents(turn: Turn): Promise<TabEvent[]> {
  const { tab } = turn;
  const haveOutcomes = (): boolean => PLURALS.every(([kind]) => tab.notices.peek(kind).every(hasOutcome));
  await turn.until(haveOutcomes, OUTCOME_MS, [tab.session.downloads.onEnd]).catch(ignoreDialogOpen);
  // Taken only now, since a new tab may have turned into a download meanwhile.
  const batches = PLURALS.map(([kind, plural]) => ({ ...tab.notices.take(kind), plural }));
  const newTabs = batches.flatMap(({ notices }) =>
    notices.flatMap((notice) => (notice.kind === 'tab' ? notice.tab : [])),
  );
  await Promise.all(newTabs.map(refreshTitle));

  const tellings = batches.map(async ({ notices, more, plural }) => [
    ...(await eventsOf(tab, withoutClosedNotices(tab, notices))),
    ...(more > 0 && plural ? [`and ${more} more ${plural}`] : []),
  ]);
  const told = (await Promise.all(tellings)).flat();
  const dialog = describeDialog(tab);
  return dialog ? [dialog, ...told] : told;
}

async function eventsOf(tab: Tab, notices: Notice[]): Promise<TabEvent[]> {
  const distinct = new Map<string, Notice>();
  for (const notice of notices) {
    const text = describeNotice(tab, notice);
    // Of equal ones the last counts, since the page may have been edited and reloaded between them.
    if (text !== undefined) distinct.set(text, notice);
  }
  const events = [...distinct].map(async ([text, notice]): Promise<TabEvent[]> => {
    if (!isFault(notice)) return [text];
    const fault = await traceFault(tab, notice);
    return notice.kind === 'consoleError' && fault.places.length === 0 ? [] : [{ text, fault }];
  });
  return (await Promise.all(events)).flat();
}

function isFault(notice: Notice): notice is FaultNotice {
  return 'entry' in notice || 'request' in notice;
}

export function describeRequest(tab: Tab, { method, url }: RequestEntry): string {
  const origin = URL.parse(tab.url)?.origin;
  const address = origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  return `${method} ${shorten(address, MAX_URL_LENGTH)}`;
}

/** Where a person is, while they hold the tab, is not the agent's to know. */
export function summariseTab(tab: Tab): Record<string, unknown> {
  const { id, url, title } = tab;
  if (tab.session.control.holdOn(tab)) return { id, url: '', title: '', heldByPerson: true };
  return closedSiteOf(tab) ? { id, url: addressForAgents(tab), title: '' } : { id, url, title };
}

export function describeTab(tab: Tab): string {
  const { id, url, title } = tab;
  if (tab.session.control.holdOn(tab)) return `${id} (held by a person)`;
  if (closedSiteOf(tab)) return `${id} ${addressForAgents(tab)} (closed to agents)`;
  const named = url.includes(title) ? '' : ` ${quote(title)}`;
  return `${id}${named} ${shorten(url, MAX_URL_LENGTH)}`;
}

function hasOutcome(notice: Notice): boolean {
  if (notice.kind === 'download') return notice.download.state !== 'inProgress';
  if (notice.kind !== 'tab') return true;
  const { signal, load } = notice.tab;
  return signal.aborted || (load.url !== 'about:blank' && load.hasReached('domcontentloaded'));
}

function describeNotice(tab: Tab, notice: Notice): string | undefined {
  switch (notice.kind) {
    case 'tab':
      return describeNewTab(notice.tab);
    case 'download':
      return describeDownload(notice.download);
    case 'fileChooser':
      return 'A file chooser opened. Use an upload step on the same target.';
    case 'externalLink':
      return `Not opened, since it is for another program: ${quote(notice.url)}`;
    case 'egress':
      return `Warning: ${notice.message}`;
    case 'resized':
      return describeResize(tab);
    case 'exception':
      return `Exception: ${quote(notice.entry.text)}`;
    case 'consoleError':
      return `Console error: ${quote(notice.entry.text)}`;
    case 'failedRequest': {
      const { status = 0, failure = '' } = notice.request;
      const outcome = status >= 400 ? `HTTP ${status}` : shorten(failure, MAX_MESSAGE_LENGTH);
      return `Request failed: ${describeRequest(tab, notice.request)}: ${outcome}`;
    }
  }
}

function describeResize({ emulation: { settings, viewport } }: Tab): string {
  const size = viewport ? `${viewport.width}x${viewport.height}` : "its window's size";
  return `A person set this tab to ${settings.device ? `${settings.device.name}, ${size}` : size}.`;
}

function describeNewTab(tab: Tab): string | undefined {
  // A link with a target opens a tab only to hold a download.
  if (tab.signal.aborted) return tab.load.documentCount > 0 ? `New tab ${tab.id} opened and closed again.` : undefined;
  const isWithheld = tab.session.control.holdOn(tab) ?? closedSiteOf(tab);
  const pending = isWithheld ? undefined : tab.load.pending;
  return `New tab ${pending ? `${tab.id} loading ${shorten(pending.url, MAX_URL_LENGTH)}` : describeTab(tab)}`;
}

function describeDownload(download: Download): string {
  const { name, state, bytes } = download;
  if (state === 'completed') return `Downloaded ${quote(name)} (${bytes} bytes) to ${whereIs(download)}`;
  return `Download of ${quote(name)} ${state === 'canceled' ? 'failed' : 'is under way'}.`;
}

function describeDialog(tab: Tab): string | undefined {
  const holder = tabWithDialog(tab);
  if (!holder?.dialog) return undefined;
  const { type, message, defaultPrompt } = holder.dialog;
  const where = holder === tab ? '' : ` in tab ${holder.id}`;
  if (closedEntries(tab)(holder.dialog)) return `Dialog (${type})${where} of a site that is closed to agents`;
  const question = type === 'beforeunload' ? 'leave the page?' : quote(message, MAX_DIALOG_LENGTH);
  return `Dialog (${type})${where}: ${question}${defaultPrompt ? ` default ${quote(defaultPrompt)}` : ''}`;
}

function quote(text: string, limit = MAX_MESSAGE_LENGTH): string {
  return JSON.stringify(shorten(text, limit));
}
