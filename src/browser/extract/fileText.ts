import { TillerError } from '../../protocol/errors';
import type { LoadedFile } from './files';

/** Readers accept a PDF's header anywhere in its first kilobyte. */
const PDF_HEADER_REACH = 1024;
const MAX_PAGES_NAMED = 20;

export interface FileText {
  text: string;
  remarks?: string[];
}

/** The file's bytes, if it is a PDF. Servers often call one a stream of bytes, and a download has no type at all. */
export function pdfIn({ content, contentType }: LoadedFile): Buffer | undefined {
  if (typeof content === 'string') return undefined;
  const at = content.subarray(0, PDF_HEADER_REACH).indexOf('%PDF-');
  const isPdf = at === 0 || (at > 0 && !contentType.startsWith('text/')) || contentType.startsWith('application/pdf');
  return isPdf ? content : undefined;
}

export function textOfPdf(pages: string[]): FileText {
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
  return { text: numbered.join('\n\n'), remarks };
}

export function textOfFile({ content, contentType }: LoadedFile): FileText {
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
