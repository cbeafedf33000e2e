import type { ErrorCode } from './errors';

export const MAX_CRAWL_PAGES = 100;
export const MAX_CRAWL_DEPTH = 5;
export const DEFAULT_CRAWL_PAGES = 25;
export const DEFAULT_CRAWL_DEPTH = 3;

export const CRAWL_STATES = ['running', 'completed', 'cancelled', 'failed'] as const;
export type CrawlState = (typeof CRAWL_STATES)[number];

/** Why an address that was found was not read, where that is no error. */
export const SKIP_REASONS = ['robots', 'nofollow', 'origin', 'pattern', 'depth', 'file', 'duplicate'] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export interface CrawledPage {
  url: string;
  title: string;
  depth: number;
  markdown: string;
  /** The text was longer than a page may be. */
  isTruncated?: boolean | undefined;
}

export interface CrawlError {
  url: string;
  code: ErrorCode;
  message: string;
  /** The page that led to it. */
  from?: string | undefined;
}
