import * as z from 'zod';
import { Extractor } from '../../browser/extract/extractor';
import { PageReader } from '../../browser/extract/pageReader';
import { navigate } from '../../browser/navigate';
import type { Turn } from '../../browser/turn';
import { getConfigured, type Answer } from '../../egress/getConfigured';
import type { ResultList } from '../../protocol/extractApi';
import { shorten } from '../../protocol/shorten';
import { VERSION } from '../../protocol/version';
import { parseJson } from '../../store/plainFiles';
import type { Inquiry } from '../inquiry';
import { failureOfStatus, NoAnswer, type Hit } from './outcome';
import { candidatesIn, saysNoResults } from './understand';

const HEADERS = { 'user-agent': `Tiller/${VERSION}`, accept: 'application/json, text/html', 'accept-language': 'en' };
/** The page is only looked at: it may run nothing and load nothing. */
const INERT = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;
/** The words of searx, and the markup of SearXNG. */
const ENGINE_TROUBLE = /Engines cannot retrieve results|class="response-error"/;
const ALLOW_JSON = "Add json to search.formats in the instance's settings.yml.";

const text = z.string().catch('');
const replySchema = z.object({
  results: z.array(z.object({ url: text, title: text, content: text })),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

/** Asks for JSON. An instance serves only HTML until it is told otherwise, so a 403 leads to its page of results. */
export async function askSearxng(inquiry: Inquiry, url: URL, query: string, signal: AbortSignal): Promise<Hit[]> {
  const get = (format: string): Promise<Answer> => {
    const inFormat = new URL(url);
    inFormat.searchParams.set('format', format);
    return getConfigured(inquiry.gate, inFormat, HEADERS, signal);
  };
  const json = await get('json');
  if (json.status !== 403) return hitsOfJson(bodyOf(json));

  const html = bodyOf(await get('html'));
  const tabs = await inquiry.tabs();
  const list = await tabs.use(signal, inquiry.options.callTimeoutMs, (turn) => listIn(turn, inquiry, html));
  const candidates = candidatesIn(list, url.href).filter(({ isOpaque }) => !isOpaque);
  if (candidates.length > 0) return candidates;
  if (ENGINE_TROUBLE.test(html)) throw new NoAnswer('error', 'Its engines did not answer.');
  if (saysNoResults(list, url.href, query)) return [];
  throw new NoAnswer('not_understood', `It refuses JSON, and its page is not understood. ${ALLOW_JSON}`);
}

function bodyOf({ status, body }: Answer): string {
  if (status === 200) return body;
  if (status === 403) throw new NoAnswer('error', `It answered HTTP 403. ${ALLOW_JSON}`);
  if (status >= 400 || status < 300) throw failureOfStatus(status);
  throw new NoAnswer('error', 'It redirects, which is not followed. Check searxngUrl, and any !! in the query.');
}

function hitsOfJson(body: string): Hit[] {
  const reply = replySchema.safeParse(parseJson(body)).data;
  if (!reply) throw new NoAnswer('not_understood', "Its reply is not SearXNG's JSON. Check searxngUrl.");
  const usable = reply.results.filter(({ url }) => /^https?:\/\//i.test(url) && URL.parse(url) !== null);
  if (usable.length > 0) return usable.map(({ url, title, content }) => ({ url, title, snippet: content }));
  if (reply.results.length > 0) throw new NoAnswer('not_understood', 'None of its results has a web address.');
  if (reply.unresponsive_engines.length === 0) return [];
  const engines = reply.unresponsive_engines.map((engine) => engine.slice(0, 2).join(': ')).join(', ');
  throw new NoAnswer('error', `Its engines did not answer: ${JSON.stringify(shorten(engines, 200))}.`);
}

async function listIn(turn: Turn, { host }: Inquiry, html: string): Promise<ResultList> {
  await navigate(turn, new URL('about:blank'));
  await turn.send('Page.setDocumentContent', { frameId: turn.tab.targetId, html: INERT + html });
  return new PageReader(turn, new Extractor(host.assetsDir)).resultList();
}
