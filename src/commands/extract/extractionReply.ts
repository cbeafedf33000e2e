import { Extractor } from '../../browser/extract/extractor';
import { fileAt, fileInTab, fileOfDownload, type LoadedFile } from '../../browser/extract/files';
import { PageReader } from '../../browser/extract/pageReader';
import { explainErrorPage } from '../../browser/navigate';
import { targetOfRef } from '../../browser/target';
import { admitUrl } from '../admit';
import type { Reply, TabCall } from '../command';
import { pagedReply, type Framing } from '../replies/pageReply';
import { takeEvents } from '../replies/tabEvents';
import { fileExtraction } from './fileExtraction';
import type { Extraction, Format } from './formats';

export interface ExtractionRequest extends Framing {
  format: Format;
  ref?: string | undefined;
  /** A file to read in place of the tab: its address, or the path of one of the session's downloads. */
  url?: string | undefined;
}

type FromPage = (reader: PageReader) => Promise<Extraction>;

/** Extracts from a file or from the tab's page, and says what the agent has to know beside the result. */
export async function extractionReply(call: TabCall, request: ExtractionRequest, fromPage: FromPage): Promise<Reply> {
  const { turn } = call;
  const { extraction, file } = await extract(call, request, fromPage);
  const { text, data, remarks = [] } = extraction;
  const isElsewhere = file !== undefined && file.url !== turn.tab.url;
  return pagedReply(turn.tab, text, {
    ...request,
    remarks: [...(request.remarks ?? []), ...remarks, ...(text ? [] : ['Nothing of this kind was found.'])],
    events: await takeEvents(turn),
    // The tab's own address would be taken for the file's.
    isSamePlace: isElsewhere,
    data: { ...request.data, ...data, ...(isElsewhere && { url: file.url, title: '' }) },
  });
}

/** The result alone. What the agent has yet to be told stays untouched. */
export async function extract(
  call: TabCall,
  request: ExtractionRequest,
  fromPage: FromPage,
): Promise<{ extraction: Extraction; file: LoadedFile | undefined }> {
  const { turn } = call;
  const extractor = new Extractor(call.host.assetsDir);
  if (request.url === undefined && turn.tab.load.isErrorPage) throw explainErrorPage(turn);
  const file = await fileFor(call, request, extractor);
  const extraction = await (file
    ? fileExtraction(call, file, request.format)
    : pageExtraction(call, request, extractor, fromPage));
  return { extraction, file };
}

async function fileFor(
  call: TabCall,
  { ref, url }: ExtractionRequest,
  extractor: Extractor,
): Promise<LoadedFile | undefined> {
  const { turn } = call;
  if (url === undefined) return ref === undefined ? fileInTab(turn, extractor) : undefined;
  const download = turn.tab.session.downloads.entries.after(0).find(({ path }) => path === url);
  return download ? fileOfDownload(turn, download) : fileAt(turn, await admitUrl(call, url));
}

async function pageExtraction(
  { turn }: TabCall,
  { ref }: ExtractionRequest,
  extractor: Extractor,
  fromPage: FromPage,
): Promise<Extraction> {
  const { tab } = turn;
  const reader = new PageReader(turn, extractor, ref === undefined ? undefined : targetOfRef(tab, ref));
  const { remarks = [], ...extraction } = await fromPage(reader);
  if (reader.silentFrames > 0) remarks.push(`Frames left out because they did not answer: ${reader.silentFrames}.`);
  if (!tab.load.hasReached('domcontentloaded')) remarks.push('The page is still loading.');
  return { ...extraction, remarks };
}
