import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import { Errands, type Place } from '../errands';
import type { Notice } from '../notices';
import type { PageDocument } from '../pageDocument';
import type { Tab } from '../tab';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { hostOf, SiteAccess } from './siteAccess';
import type { FramePlace } from './tabSites';

// A closed site still loads, since the person may be using it. So it is kept out of what an agent is given.

const ANSWER_LIMIT_MS = 5000;

/** The document of a frame element, unless it is closed to this turn. */
export function openFrame({ tab, guard }: Turn, owner: Target): Promise<PageDocument | undefined> {
  return guard ? frameForAgents(tab, owner) : tab.documents.inFrame(owner);
}

export async function frameForAgents(tab: Tab, owner: Target): Promise<PageDocument | undefined> {
  const document = await tab.documents.inFrame(owner);
  if (!document || !tab.session.isSignedIn) return document;
  const access = new SiteAccess(tab.session);
  return tab.sites.around(document.frameId).some((host) => access.isClosed(host)) ? undefined : document;
}

/** The closed site that a tab shows, if it shows one. */
export function closedSiteOf({ session, sites }: Tab): string | undefined {
  return new SiteAccess(session).isClosed(sites.top) ? sites.top : undefined;
}

/** The tab's address, or no more of it than the site if that is closed. */
export function addressForAgents(tab: Tab): string {
  return closedSiteOf(tab) === undefined ? tab.url : `${URL.parse(tab.url)?.origin ?? ''}/`;
}

/** Whether the tab or one of its frames shows a closed site. */
export function showsClosedSite({ session, sites }: Tab): boolean {
  const access = new SiteAccess(session);
  return session.isSignedIn && sites.all.some((host) => access.isClosed(host));
}

/** Tells which requests, messages and downloads came from a closed site. */
export function closedEntries({ session, sites }: Tab): (entry: object) => boolean {
  if (!session.isSignedIn) return () => false;
  const access = new SiteAccess(session);
  return (entry) => {
    const own = 'url' in entry && typeof entry.url === 'string' ? [hostOf(entry.url)] : [];
    return [...own, ...sites.sourcesOf(entry)].some((host) => access.isClosed(host));
  };
}

export function refuseIfClosed(tab: Tab, entry: object, noun: string): void {
  if (!closedEntries(tab)(entry)) return;
  throw new TillerError(
    'blocked_by_policy',
    `That ${noun} is withheld: it comes from a site that is closed to agents.`,
  );
}

export function withoutClosedNotices(tab: Tab, notices: Notice[]): Notice[] {
  const isClosed = closedEntries(tab);
  return notices.filter((notice) => {
    if (notice.kind === 'download') return !isClosed(notice.download);
    return 'entry' in notice ? !isClosed(notice.entry) : !('request' in notice && isClosed(notice.request));
  });
}

/** Takes a picture while closed frames draw nothing. Each is blanked from inside, where no other site can undo it. */
export async function withoutClosedFrames<Result>(turn: Turn, capture: () => Promise<Result>): Promise<Result> {
  const { guard, tab } = turn;
  if (!guard || !tab.session.isSignedIn) return capture();
  const closedNow = (): FramePlace[] => tab.sites.frames.filter(({ host }) => guard.access.isClosed(host));
  const closed = closedNow();
  const undo: (() => Promise<unknown>)[] = [];
  const blank = async (frame: FramePlace): Promise<void> => {
    const [errands, place] = await Promise.all([Errands.load(guard), placeIn(frame)]);
    if (!place) return;
    undo.push(() => errands.runApart(place, 'blankDocument', false));
    await errands.run(turn, place, 'blankDocument', true);
  };
  try {
    if (closed.length > 0 && !(await within(ANSWER_LIMIT_MS, Promise.all(closed.map(blank))))) {
      throw new TillerError('timeout', 'A frame of a closed site is too busy to be covered. Try again.');
    }
    const result = await capture();
    if (closedNow().every((frame) => closed.includes(frame))) return result;
    throw new TillerError('stale_ref', 'A frame of a closed site loaded meanwhile. Try again.');
  } finally {
    void Promise.allSettled(undo.map((restore) => restore()));
  }
}

/** Undefined for a frame that has just gone. */
async function placeIn({ cdp, frameId }: FramePlace): Promise<Place | undefined> {
  const world = await cdp
    .send('Page.createIsolatedWorld', { frameId, worldName: 'tiller-cover' })
    .catch(ignoreCdpError);
  const evaluation = { expression: 'this', contextId: world?.executionContextId };
  const objectId = world && (await cdp.send('Runtime.evaluate', evaluation).catch(ignoreCdpError))?.result.objectId;
  return objectId ? { cdp, objectId } : undefined;
}
