import { Errands } from '../../browser/errands';
import { renderedHtml } from '../../browser/extract/renderedHtml';
import { sendRequest } from '../../browser/fetch/sendRequest';
import { responseHeadersOf, type RequestEntry } from '../../browser/inspect/requestEntry';
import { dismissDialog, navigate } from '../../browser/navigate';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import { findTab, tabWithWholeId, wholeIdOf } from '../../browser/wholeTabIds';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { siteOf } from '../../policy/sites';
import { TillerError } from '../../protocol/errors';
import { MAX_PROXY_REPLY_BYTES, NEW_TAB, type ProxyReply } from '../../protocol/proxy';
import { recordOf } from '../../recording/sessionRecord';
import { pastDialogs } from '../../research/visit';
import { admitUrl } from '../admit';
import { allowRequest } from '../browserFetch';
import type { Call } from '../command';
import { headerList } from '../inspect/httpText';
import { noteClientsCookie, seedCookies, seedHeaders } from './credentials';
import { brokenOff, DocumentTap, type Answer } from './documentTap';
import type { ProxyInput } from './proxyCommand';
import { ProxyTabs } from './proxyTabs';

/** These describe the bytes that the server sent, and not the page that they became. */
const OF_THE_BYTES = /^(content-type|etag|last-modified|content-md5|(content-|repr-)?digest|accept-ranges)$/;

export async function runRequest(call: Call, input: ProxyInput): Promise<ProxyReply> {
  const url = await admitUrl(call, input.url);
  refuseUnsendable(input);
  const tab = await chooseTab(call, url, input);
  const { session } = tab;
  const request = async (turn: Turn): Promise<Answer> => {
    session.rules.check(url, tab);
    turn.guard?.access.requireOpen(url.hostname);
    recordOf(session).noteUnrecorded('the proxy');
    await dismissDialog(turn);
    await seedHeaders(turn, url);
    await seedCookies(
      turn,
      url,
      input.cookies.map(({ name, value }) => [name, value]),
    );
    const navigates = /^(GET|HEAD)$/.test(input.method) && input.mode !== 'fetch';
    return inTime(turn, input.timeoutMs, () =>
      navigates ? byNavigation(turn, url, input) : byFetch(call, turn, url, input),
    );
  };
  const answer = await ProxyTabs.of(session).use(tab, () => call.onTab({ session: session.id, tab: tab.id }, request));
  const body = withoutSecrets(call, session, answer.body);
  const headers = headersForClient(session, url, answer);
  return {
    status: answer.status,
    headers,
    base64: body.toString('base64'),
    finalUrl: answer.url,
    tabId: wholeIdOf(tab),
  };
}

function refuseUnsendable({ method, base64 }: ProxyInput): void {
  if (/^(TRACE|TRACK)$/.test(method)) throw new TillerError('unsupported', `A browser sends no ${method}.`);
  if (base64 && /^(GET|HEAD)$/.test(method)) {
    throw new TillerError('unsupported', `A browser sends no body with ${method}. Use POST.`);
  }
}

async function chooseTab({ sessions, caller }: Call, url: URL, { tabId, lastTabId = '' }: ProxyInput): Promise<Tab> {
  if (tabId !== undefined && tabId !== NEW_TAB) return findTab(sessions, caller, tabId);
  const last = tabId === undefined ? tabWithWholeId(sessions, caller, lastTabId) : undefined;
  if (last) return last;
  const tabs = ProxyTabs.of(await sessions.resolve(caller, undefined));
  return tabId === NEW_TAB ? tabs.open() : tabs.forSite(siteOf(url.hostname));
}

async function inTime<Result>(turn: Turn, limitMs: number | undefined, work: () => Promise<Result>): Promise<Result> {
  if (limitMs === undefined || limitMs > turn.options.callTimeoutMs) return work();
  const timer = setTimeout(() => {
    turn.interrupt(new TillerError('timeout', `There was no reply within ${limitMs} ms. Raise X-Tiller-Timeout.`));
    void turn.tab.cdp.send('Page.stopLoading').catch(ignoreCdpError);
  }, limitMs);
  return work().finally(() => clearTimeout(timer));
}

async function byNavigation(turn: Turn, url: URL, { method, headers, mode, wait }: ProxyInput): Promise<Answer> {
  const { tab, options } = turn;
  const tap = new DocumentTap(turn, {
    url,
    headers,
    isHead: method === 'HEAD',
    wantsBytes: mode === 'raw',
    rendersAll: mode === 'rendered',
  });
  const asked = wait === 'none' ? 'commit' : wait;
  const stage = asked ?? 'domcontentloaded';
  await tap.during(async () => {
    await navigate(turn, url, asked && 'commit').catch((error: unknown) => {
      if (!tap.isKeptFromTab) throw error;
    });
    const isThere = (): boolean => tap.isKeptFromTab || tab.load.hasReached(stage);
    if (await pastDialogs(turn, () => turn.until(isThere, options.navigationTimeoutMs))) return;
    throw new TillerError('timeout', `The page did not reach ${stage}. Choose an earlier stage with X-Tiller-Wait.`);
  });
  // about:blank has no server.
  const answer = tap.answer ?? { url: tab.url, status: 200, headers: [], body: undefined };
  turn.guard?.access.requireOpen(new URL(answer.url).hostname);
  const all = withCookiesOf(tap.hops, url, answer.headers);
  if (answer.body) return { ...answer, headers: all };
  const last = tap.hops.at(-1);
  if (last?.failure && !last.cancelled) throw brokenOff(last.url);
  const body = Buffer.from(await pastDialogs(turn, () => renderedHtml(turn)));
  const ofPage = all.filter(([name]) => !OF_THE_BYTES.test(name));
  return {
    url: tab.url,
    status: answer.status,
    headers: [...ofPage, ['content-type', 'text/html; charset=utf-8']],
    body,
  };
}

async function byFetch(call: Call, turn: Turn, url: URL, { method, headers, base64 }: ProxyInput): Promise<Answer> {
  const body = base64 ? Buffer.from(base64, 'base64') : undefined;
  const request = { url, method, headers, body };
  await allowRequest(turn, request);
  const exchange = await sendRequest(turn, await Errands.load(call.host), request, MAX_PROXY_REPLY_BYTES);
  const { entry } = exchange;
  const hopsTo = (hop: RequestEntry | undefined): RequestEntry[] =>
    hop ? [...hopsTo(turn.tab.network.requests.get(hop.redirectedFrom ?? 0)), hop] : [];
  const answer = { url: entry.url, status: entry.status ?? 502, body: exchange.body };
  return { ...answer, headers: withCookiesOf(hopsTo(entry), url, pairsOf(entry)) };
}

function pairsOf(entry: RequestEntry): [string, string][] {
  return headerList(responseHeadersOf(entry)).map(({ name, value }) => [name.toLowerCase(), value]);
}

/** Those of every hop but another host's, which the client would take for cookies of the one that it asked. */
function withCookiesOf(hops: RequestEntry[], asked: URL, headers: Answer['headers']): Answer['headers'] {
  const ofHost = hops.filter(({ url }) => URL.parse(url)?.hostname === asked.hostname).flatMap(pairsOf);
  return [...ofHost.filter(([name]) => name === 'set-cookie'), ...headers.filter(([name]) => name !== 'set-cookie')];
}

function headersForClient(session: Session, url: URL, { headers }: Answer): [string, string][] {
  if (!session.browser.capabilities.has('storage')) return headers.filter(([name]) => name !== 'set-cookie');
  for (const [name, line] of headers) {
    const [, cookie, value = ''] = (name === 'set-cookie' && /^\s*([^=;]+)=([^;]*)/.exec(line)) || [];
    if (cookie) noteClientsCookie(session, url, [cookie.trim(), value.trim()]);
  }
  return headers;
}

/** The pipeline's masks do not look into bytes. Those with nothing to mask stay exactly as they are. */
function withoutSecrets({ secrets }: Call, { control }: Session, body: Buffer = Buffer.alloc(0)): Buffer {
  if (secrets.isEmpty && control.typed.isEmpty) return body;
  const text = body.toString();
  const masked = control.typed.mask(secrets.mask(text));
  return masked === text ? body : Buffer.from(masked);
}
