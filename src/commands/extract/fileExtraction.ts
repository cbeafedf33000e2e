import { isPageType, type LoadedFile } from '../../browser/extract/files';
import { pdfIn, textOfFile, textOfPdf } from '../../browser/extract/fileText';
import { readPdfApart } from '../../browser/extract/readPdfApart';
import { TillerError } from '../../protocol/errors';
import type { PdfContent } from '../../protocol/pdfApi';
import type { TabCall } from '../command';
import { linksExtraction, metadataExtraction, type Extraction, type Format } from './formats';

/** A PDF or a text file in one of the formats that make sense for it. */
export async function fileExtraction({ turn, host }: TabCall, file: LoadedFile, format: Format): Promise<Extraction> {
  const { url, contentType } = file;
  if (isPageType(contentType)) {
    throw new TillerError('invalid_input', 'That url is a web page. Open it with browser_navigate, then extract.');
  }
  const pdf = pdfIn(file);
  const formats = ['markdown', 'text', 'metadata', ...(pdf ? ['links'] : [])];
  if (!formats.includes(format)) {
    const kind = pdf ? 'A PDF' : 'This file';
    throw new TillerError('unsupported', `${kind} has no format ${format}. Use one of ${formats.join(', ')}.`);
  }
  if (pdf) return pdfExtraction(await readPdfApart(pdf, host.assetsDir, turn.signal), url, format);
  return format === 'metadata' ? metadataExtraction({ url, contentType }) : textOfFile(file);
}

function pdfExtraction({ pages, links, ...facts }: PdfContent, url: string, format: Format): Extraction {
  if (format === 'links') return linksExtraction(links);
  if (format === 'metadata') {
    return metadataExtraction({ url, ...facts, contentType: 'application/pdf', pages: pages.length });
  }
  return { ...textOfPdf(pages), data: { pages: pages.length } };
}
