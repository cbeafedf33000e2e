import { isPageType, type LoadedFile } from '../../browser/extract/files';
import { readPdfApart } from '../../browser/extract/readPdfApart';
import { TillerError } from '../../protocol/errors';
import type { PdfContent } from '../../protocol/pdfApi';
import type { TabCall } from '../command';
import { linksExtraction, metadataExtraction, type Extraction, type Format } from './formats';

/** Readers accept a PDF's header anywhere in its first kilobyte. */
const PDF_HEADER_REACH = 1024;
const MAX_PAGES_NAMED = 20;

/** A PDF or a text file in one of the formats that make sense for it. */
export async function fileExtraction({ turn, host }: TabCall, file: LoadedFile, format: Format): Promise<Extraction> {
  const { url, contentType, content } = file;
  if (isPageType(contentType)) {
    throw new TillerError('invalid_input', 'That url is a web page. Open it with browser_navigate, then extract.');
  }
  const pdf = typeof content !== 'string' && isPdf(content, contentType) ? content : undefined;
  const formats = ['markdown', 'text', 'metadata', ...(pdf ? ['links'] : [])];
  if (!formats.includes(format)) {
    const kind = pdf ? 'A PDF' : 'This file';
    throw new TillerError('unsupported', `${kind} has no format ${format}. Use one of ${formats.join(', ')}.`);
  }
  if (pdf) return pdfExtraction(await readPdfApart(pdf, host.assetsDir, turn.signal), url, format);
  return format === 'metadata' ? metadataExtraction({ url, contentType }) : textExtraction(file);
}

/** Servers often call a PDF a stream of bytes, and a download has no type at all. */
function isPdf(bytes: Buffer, contentType: string): boolean {
  const at = bytes.subarray(0, PDF_HEADER_REACH).indexOf('%PDF-');
  return at === 0 || (at > 0 && !contentType.startsWith('text/')) || contentType.startsWith('application/pdf');
}

function pdfExtraction({ pages, links, ...facts }: PdfContent, url: string, format: Format): Extraction {
  if (format === 'links') return linksExtraction(links);
  if (format === 'metadata') {
    return metadataExtraction({ url, ...facts, contentType: 'application/pdf', pages: pages.length });
  }
  const textless = pages.flatMap((text, index) => (text ? [] : [index + 1]));
  if (textless.length === pages.length) {
    const cause = 'The PDF holds no text: it is probably a scan.';
    throw new TillerError('unsupported', `${cause} Open it in a tab and look at it with browser_capture.`);
  }
  const remarks = [`A PDF of ${pages.length} ${pages.length === 1 ? 'page' : 'pages'}.`];
  if (textless.length > 0) {
    const named =
      textless.slice(0, MAX_PAGES_NAMED).join(', ') + (textless.length > MAX_PAGES_NAMED ? ' and more' : '');
    remarks.push(`Pages with no text, blank or scanned: ${named}.`);
  }
  const numbered = pages.map((text, index) => (pages.length > 1 ? `[Page ${index + 1}]\n${text}`.trim() : text));
  return { text: numbered.join('\n\n'), remarks, data: { pages: pages.length } };
}

function textExtraction({ content, contentType }: LoadedFile): Extraction {
  if (typeof content === 'string') return { text: content };
  const charset = /charset="?([\w-]{1,40})/i.exec(contentType)?.[1] ?? 'UTF-8';
  const text = decode(content, charset);
  if (text.includes('\0')) {
    const cause = `The file is neither a PDF nor ${charset} text: it is binary, or UTF-16 that the server does not declare.`;
    throw new TillerError('unsupported', `${cause} To see a picture, open it and use browser_capture.`);
  }
  const isGarbled = text.includes('\ufffd');
  return {
    text: text.replace(/\r\n?/g, '\n'),
    remarks: isGarbled ? [`The file is not all valid ${charset}. What could not be decoded shows as \ufffd.`] : [],
  };
}

function decode(bytes: Buffer, charset: string): string {
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch (error) {
    const message = `The server gives the file's charset as ${charset}, which is unknown. Open it with browser_navigate.`;
    throw new TillerError('unsupported', message, { cause: error });
  }
}
