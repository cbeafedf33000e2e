import type { Link } from './extractApi';

export const MAX_PDF_PAGES = 2000;
export const MAX_PDF_CHARS = 10_000_000;

export interface PdfContent {
  /** The text of each page. A page that is only a picture has none. */
  pages: string[];
  links: Link[];
  title?: string;
  author?: string;
  description?: string;
  published?: string;
  modified?: string;
}

/** What the PDF process answers to the bytes of a file. */
export type PdfReply = { content: PdfContent } | { failure: 'encrypted' | 'damaged' | 'tooLong' };
