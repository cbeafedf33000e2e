export interface CrawlPlan {
  url: URL;
  maxPages: number;
  maxDepth: number;
  include: readonly string[];
  exclude: readonly string[];
  sameOrigin: boolean;
  robots: boolean;
  sitemaps: boolean;
}

/** An address that waits to be read. */
export interface Stop {
  url: URL;
  depth: number;
  from?: string | undefined;
}
