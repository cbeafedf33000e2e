import { fileURLToPath } from 'node:url';
// Loading the worker's code here makes pdf.js run it on this thread.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { getDocument, PDFDateString, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import * as z from 'zod/mini';
import type { Link } from '../protocol/extractApi';
import { MAX_PDF_CHARS, MAX_PDF_PAGES, type PdfContent, type PdfReply } from '../protocol/pdfApi';

/** A step down of more than this many letter heights starts a paragraph. */
const PARAGRAPH_STEP = 1.7;

const text = z.catch(z.optional(z.string()), undefined);
const infoSchema = z.object({ Title: text, Author: text, Subject: text, CreationDate: text, ModDate: text });
const annotationsSchema = z.array(z.object({ url: text, overlaidText: text }));

export async function readPdf(data: Uint8Array): Promise<PdfReply> {
  // Chinese, Japanese and Korean text often needs these maps to be read at all.
  const cMapUrl = `${fileURLToPath(new URL('cmaps', import.meta.url))}/`;
  try {
    return await readDocument(await getDocument({ data, cMapUrl, isEvalSupported: false, verbosity: 0 }).promise);
  } catch (error) {
    return { failure: error instanceof Error && error.name === 'PasswordException' ? 'encrypted' : 'damaged' };
  }
}

async function readDocument(pdf: PDFDocumentProxy): Promise<PdfReply> {
  if (pdf.numPages > MAX_PDF_PAGES) return { failure: 'tooLong' };
  const content: PdfContent = { ...(await factsOf(pdf)), pages: [], links: [] };
  let length = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const pageText = await textOf(page);
    length += pageText.length;
    if (length > MAX_PDF_CHARS) return { failure: 'tooLong' };
    content.pages.push(pageText);
    content.links.push(...(await linksOf(page)));
    page.cleanup();
  }
  return { content };
}

async function factsOf(pdf: PDFDocumentProxy): Promise<Partial<PdfContent>> {
  const info = infoSchema.parse((await pdf.getMetadata()).info);
  const dateOf = (written = ''): string | undefined => PDFDateString.toDateObject(written)?.toISOString();
  return {
    title: info.Title,
    author: info.Author,
    description: info.Subject,
    published: dateOf(info.CreationDate),
    modified: dateOf(info.ModDate),
  };
}

async function textOf(page: PDFPageProxy): Promise<string> {
  let written = '';
  let lastBaseline = 0;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    if (item.str.trim()) {
      const baseline = Number(item.transform[5]);
      if (written.endsWith('\n') && Math.abs(lastBaseline - baseline) > item.height * PARAGRAPH_STEP) written += '\n';
      lastBaseline = baseline;
    }
    written += item.hasEOL ? `${item.str}\n` : item.str;
  }
  return written.trim();
}

async function linksOf(page: PDFPageProxy): Promise<Link[]> {
  const annotations = annotationsSchema.parse(await page.getAnnotations());
  return annotations.flatMap(({ url, overlaidText = '' }) => (url ? [{ text: overlaidText, url }] : []));
}
