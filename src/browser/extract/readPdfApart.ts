import { fork } from 'node:child_process';
import path from 'node:path';
import { TillerError } from '../../protocol/errors';
import { MAX_PDF_CHARS, MAX_PDF_PAGES, type PdfContent, type PdfReply } from '../../protocol/pdfApi';

const MAX_HEAP_MB = 1024;

const FAILURES = {
  encrypted: ['unsupported', 'The PDF is encrypted, and needs a password. Ask for a copy without one.'],
  damaged: ['unsupported', 'The PDF is damaged or incomplete, so its text cannot be read. Try to get it again.'],
  tooLong: ['too_large', `The PDF has over ${MAX_PDF_PAGES} pages or ${MAX_PDF_CHARS} characters. Use a part of it.`],
} as const;

/** Reads a PDF in a process of its own, which ends with the call. */
export async function readPdfApart(bytes: Buffer, assetsDir: string, signal: AbortSignal): Promise<PdfContent> {
  const child = fork(path.join(assetsDir, 'pdf.mjs'), {
    execArgv: [`--max-old-space-size=${MAX_HEAP_MB}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    signal,
  });
  try {
    const reply = await new Promise<PdfReply>((resolve, reject) => {
      child.once('message', resolve).on('error', reject);
      child.once('exit', (code, signalName) => {
        const cause = `The PDF reader stopped (${signalName ?? code ?? 'no reason'}), most likely for lack of memory.`;
        reject(new TillerError('too_large', `${cause} Use a smaller PDF.`));
      });
      child.send(bytes);
    });
    if ('content' in reply) return reply.content;
    const [code, message] = FAILURES[reply.failure];
    throw new TillerError(code, message);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    child.kill();
  }
}
