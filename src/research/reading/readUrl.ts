import { Extractor } from '../../browser/extract/extractor';
import { fileInTab, fileOfDownload, type LoadedFile } from '../../browser/extract/files';
import { pdfIn, textOfFile, textOfPdf } from '../../browser/extract/fileText';
import { PageReader } from '../../browser/extract/pageReader';
import { readPdfApart } from '../../browser/extract/readPdfApart';
import type { Turn } from '../../browser/turn';
import type { EgressGate } from '../../egress/egressGate';
import type { Digest } from '../../protocol/extractApi';
import type { Host } from '../../protocol/host';
import { pastDialogs, visit } from '../visit';

export interface ReaderServices {
  readonly gate: EgressGate;
  readonly host: Host;
}

export interface Reading extends Digest {
  /** Where the redirects ended. */
  url: string;
  status: number | undefined;
}

/** Admits an address, opens it, and reads the page, PDF or text file that is there. An HTTP error is a failure. */
export async function readUrl(turn: Turn, { gate, host }: ReaderServices, url: URL): Promise<Reading> {
  const { tab } = turn;
  await turn.run(() => gate.admitNavigation(url));
  const before = { documents: tab.load.documentCount, download: tab.session.downloads.entries.lastId };
  const { status } = await visit(turn, url);
  const extractor = new Extractor(host.assetsDir);
  // A download leaves the last page in the tab.
  const downloads =
    tab.load.documentCount === before.documents ? tab.session.downloads.entries.after(before.download) : [];
  const download = downloads.find(({ frameId }) => frameId === tab.targetId);
  const reading = await pastDialogs(turn, async () => {
    const file = await (download ? fileOfDownload(turn, download) : fileInTab(turn, extractor));
    if (file) return { ...(await digestOfFile(turn, host, file)), url: file.url };
    return { ...(await new PageReader(turn, extractor).digest()), url: tab.url };
  });
  const { typed } = tab.session.control;
  return { ...reading, status, title: typed.mask(reading.title), markdown: typed.mask(reading.markdown) };
}

async function digestOfFile({ signal }: Turn, { assetsDir }: Host, file: LoadedFile): Promise<Digest> {
  const pdf = pdfIn(file);
  if (!pdf) return { title: '', markdown: textOfFile(file).text, links: [], robots: [] };
  const { title = '', pages, links } = await readPdfApart(pdf, assetsDir, signal);
  const leads = links.map(({ url }) => ({ url, isNofollow: false }));
  return { title, markdown: textOfPdf(pages).text, links: leads, robots: [] };
}
