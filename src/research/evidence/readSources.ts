import { surveyTab } from '../../browser/challenge/surveyTab';
import type { Turn } from '../../browser/turn';
import { CHALLENGE_NAMES } from '../../protocol/challenge';
import { TillerError, toTillerError, type ErrorCode } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import type { Inquiry } from '../inquiry';
import { readUrl } from '../reading/readUrl';
import { pageAddress } from '../sameAddress';
import { withTimeLimit } from '../withTimeLimit';
import type { ReadPage } from './distinctPages';

/** A page that hangs holds its tab for no longer than this. */
const MAX_SOURCE_MS = 20_000;
const MAX_SOURCE_LENGTH = 1_000_000;
const MAX_TITLE_LENGTH = 200;

export interface Wanted {
  url: string;
  /** What the search called it. Undefined for an address that the caller gave. */
  listedTitle?: string;
}

export interface Source extends ReadPage {
  title: string;
  /** Only its start is searched. */
  isTruncated: boolean;
}

export interface FailedSource {
  url: string;
  code: ErrorCode;
  reason: string;
}

/** Reads side by side until the deadline. Both lists keep the order given. */
export async function readSources(
  inquiry: Inquiry,
  wanted: Wanted[],
): Promise<{ read: Source[]; failed: FailedSource[] }> {
  if (wanted.length === 0) return { read: [], failed: [] };
  const tabs = await inquiry.tabs();
  const lateness = new TillerError('timeout', "It was not read before the call's time was up. Raise callTimeoutMs.");
  let ended = 0;
  const readOne = async (source: Wanted): Promise<Source | FailedSource> => {
    const outcome = await withTimeLimit(inquiry.signal, inquiry.deadline - Date.now(), lateness, (signal) =>
      tabs.use(signal, MAX_SOURCE_MS, (turn) => readSource(turn, inquiry, source)),
    ).catch((error: unknown) => {
      const { code, message } = toTillerError(error);
      return { url: source.url, code, reason: shorten(message, 400) };
    });
    inquiry.progress(`${'code' in outcome ? 'Failed' : 'Read'} ${++ended} of ${wanted.length}: ${source.url}`);
    return outcome;
  };
  const outcomes = await Promise.all(wanted.map(readOne));
  inquiry.signal.throwIfAborted();
  return {
    read: outcomes.filter((outcome) => 'markdown' in outcome),
    failed: outcomes.filter((outcome) => 'code' in outcome),
  };
}

async function readSource(turn: Turn, inquiry: Inquiry, { url: askedUrl, listedTitle }: Wanted): Promise<Source> {
  const target = new URL(askedUrl);
  const { gate, host } = inquiry;
  turn.tab.session.rules.check(target, turn.tab);
  // Whoever wrote a search result must not be able to raise a question about a local server.
  await turn.run(() =>
    listedTitle === undefined ? gate.admitNavigation(target, inquiry) : gate.checkNavigation(target),
  );
  const { url, title, canonical, markdown } = await readUrl(turn, host, target);
  // A download leaves the last page in the tab.
  const challenge = url === turn.tab.url ? (await surveyTab(turn))?.challenge : undefined;
  if (challenge?.isWall) {
    const next = 'Open it with browser_navigate, and ask the person with browser_challenge.';
    throw new TillerError('forbidden', `It shows ${CHALLENGE_NAMES[challenge.kind]}. ${next}`);
  }
  if (markdown.trim() === '') throw new TillerError('unsupported', 'It has no text.');
  return {
    url: pageAddress(url),
    askedUrl,
    canonical,
    title: shorten(title || (listedTitle ?? ''), MAX_TITLE_LENGTH),
    markdown: markdown.slice(0, MAX_SOURCE_LENGTH),
    isTruncated: markdown.length > MAX_SOURCE_LENGTH,
  };
}
