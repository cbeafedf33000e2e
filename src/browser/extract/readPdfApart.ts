import path from 'node:path';
import { TillerError } from '../../protocol/errors';
import { MAX_PDF_CHARS, MAX_PDF_PAGES, type PdfContent, type PdfReply } from '../../protocol/pdfApi';
import { askApart } from '../askApart';

const MAX_HEAP_MB = 1024;

const FAILURES = {
  encrypted: ['unsupported', 'The PDF is encrypted, and needs a password. Ask for a copy without one.'],
  damaged: ['unsupported', 'The PDF is damaged or incomplete, so its text cannot be read. Try to get it again.'],
  tooLong: ['too_large', `The PDF has over ${MAX_PDF_PAGES} pages or ${MAX_PDF_CHARS} characters. Use a part of it.`],
} as const;

/** Reads a PDF in a process of its own, which ends with the call. */
export async function readPdfApart(bytes: Buffer, assetsDir: string, signal: AbortSignal): Promise<PdfContent> {
  const reply = await askApart<PdfReply>(bytes, {
    script: path.join(assetsDir, 'pdf.mjs'),
    execArgv: [`--max-old-space-size=${MAX_HEAP_MB}`],
    signal,
    failure: (reason) => {
      const cause = `The PDF reader stopped (${reason}), most likely for lack of memory.`;
      return new TillerError('too_large', `${cause} Use a smaller PDF.`);
    },
  });
  if ('content' in reply) return reply.content;
  const [code, message] = FAILURES[reply.failure];
  throw new TillerError(code, message);
}
