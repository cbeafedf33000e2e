import { Extractor } from '../../browser/extract/extractor';
import { fileInTab, fileOfDownload, type LoadedFile } from '../../browser/extract/files';
import { pdfIn, textOfFile, textOfPdf } from '../../browser/extract/fileText';
import { PageReader } from '../../browser/extract/pageReader';
import { readPdfApart } from '../../browser/extract/readPdfApart';
import { explainErrorPage } from '../../browser/navigate';
import { Settler } from '../../browser/settler';
import type { Turn } from '../../browser/turn';
import type { Digest } from '../../protocol/extractApi';
import type { Host } from '../../protocol/host';
import { pastDialogs, visit } from '../visit';

/** How long a page that says no more than "Loading" may wait on a timer. */
const THIN_PAGE_PATIENCE_MS = 1000;

export interface Reading extends Digest {
  /** Where the redirects ended. */
  url: string;
  status: number | undefined;
}

/** Opens an address that has passed the gate, and reads the page, PDF or text file. An HTTP error is a failure. */
export async function readUrl(turn: Turn, host: Host, url: URL): Promise<Reading> {
  const { tab } = turn;
  tab.session.rules.check(url, tab);
  // The tab's last page may have started one.
  tab.notices.take('download');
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
    return { ...(await digestOfPage(turn, extractor)), url: tab.url };
  });
  // Masked before it is ranked or cut into parts.
  return { ...reading, status, title: tab.session.mask(reading.title), markdown: tab.session.mask(reading.markdown) };
}

async function digestOfPage(turn: Turn, extractor: Extractor): Promise<Digest> {
  const reader = new PageReader(turn, extractor);
  const settler = new Settler(turn);
  try {
    const digest = await reader.digest();
    if (!digest.mayGrow) return digest;
    await settler.settle(THIN_PAGE_PATIENCE_MS);
  } finally {
    settler.close();
  }
  if (turn.tab.load.isErrorPage) throw explainErrorPage(turn);
  return reader.digest();
}

async function digestOfFile({ signal }: Turn, { assetsDir }: Host, file: LoadedFile): Promise<Digest> {
  const pdf = pdfIn(file);
  if (!pdf) return { title: '', markdown: textOfFile(file).text, links: [], robots: [] };
  const { title = '', pages, links } = await readPdfApart(pdf, assetsDir, signal);
  const leads = links.map(({ url }) => ({ url, isNofollow: false }));
  return { title, markdown: textOfPdf(pages).text, links: leads, robots: [] };
}
