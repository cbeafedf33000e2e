import { hasCode, TillerError } from '../../protocol/errors';
import { Extractor } from '../extract/extractor';
import { readPdfApart } from '../extract/readPdfApart';
import type { Turn } from '../turn';
import { takeScreenshot } from './screenshot';
import { sensitiveBoxes } from './sensitiveBoxes';
import { sieveOf } from './sieve';

/** A box drawn over a PDF would leave its text beneath. So one that holds anything to mask is refused. */
export async function checkPdf(turn: Turn, assetsDir: string, pdf: Buffer, isOcrAskedFor: boolean): Promise<void> {
  const sieve = sieveOf(turn.tab.session, isOcrAskedFor);
  if (!sieve) return;
  const extractor = new Extractor(assetsDir);
  // The page's own text has what the paper's lines would part, and the PDF's has what only shows in print.
  const [{ boxes }, content] = await Promise.all([
    sensitiveBoxes(turn, extractor, sieve.redactor),
    readPdfApart(pdf, assetsDir, turn.signal).catch((error: unknown) => {
      if (!hasCode(error, 'too_large', 'unsupported')) throw error;
      throw withheld('it is too large to be checked for sensitive values');
    }),
  ]);
  const text = [content.title, ...content.pages, ...content.links.map(({ url }) => url)].join('\n');
  if (boxes.length > 0 || sieve.redactor.find(text).length > 0) throw withheld('it holds a sensitive value');
  if (!sieve.needsOcr || !pdf.includes('/Subtype /Image')) return;

  const request = { subject: 'fullPage', format: 'png', hasMarks: false, isForFile: true, hasOcr: true } as const;
  const { isMasked, isWhole } = await takeScreenshot(turn, extractor, request);
  if (isMasked) throw withheld('a picture in it shows a sensitive value');
  if (!isWhole) throw withheld('OCR could not check all of the page');
}

function withheld(cause: string): TillerError {
  const remedy = 'Take a fullPage screenshot, which is masked, or ask the user to turn redact off.';
  return new TillerError('redaction_failed', `The PDF is withheld: ${cause}. ${remedy}`);
}
