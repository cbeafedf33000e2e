import type { Protocol } from 'devtools-protocol';
import { CdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import { readStream } from '../loadResource';
import { refuseWhileShown } from '../secrets/keepWhole';
import type { Turn } from '../turn';
import { checkPdf } from './checkPdf';

const MAX_PDF_BYTES = 50 * 1024 * 1024;

/** The page as it prints, on the paper that its style sheet asks for. */
export async function printPdf(turn: Turn, assetsDir: string, hasOcr = false): Promise<Buffer> {
  const pdf = await printAsItIs(turn, { printBackground: true, preferCSSPageSize: true });
  await checkPdf(turn, assetsDir, pdf, hasOcr);
  return pdf;
}

/** With no check for what redaction would mask. */
export async function printAsItIs(turn: Turn, layout: Protocol.Page.PrintToPDFRequest): Promise<Buffer> {
  await refuseWhileShown(turn, 'A PDF');
  const options = { ...layout, transferMode: 'ReturnAsStream' } as const;
  const { stream = '' } = await turn.send('Page.printToPDF', options).catch((error: unknown) => {
    if (!(error instanceof CdpError)) throw error;
    throw new TillerError(
      'action_failed',
      `The browser could not print the page (${error.message}). Take a screenshot.`,
    );
  });
  return readStream(turn, stream, MAX_PDF_BYTES);
}
