import * as z from 'zod';
import { CRAWL_STATES, SKIP_REASONS } from '../../protocol/crawl';

export const statusSchema = z.lazy(() => {
  const page = z.object({
    url: z.string(),
    title: z.string(),
    depth: z.int(),
    chars: z.int().describe('The length of its whole text.'),
    cursor: z.string().describe('Where its text starts.'),
    markdown: z.string().optional().describe('Its text, or the part that fits. Not in a list.'),
    offset: z.int().optional().describe('Where in its text this part starts.'),
    isTruncated: z.boolean().optional().describe('Its text was longer than a page may be.'),
  });
  const error = z.object({ url: z.string(), code: z.string(), message: z.string(), from: z.string().optional() });
  return z.object({
    id: z.string(),
    state: z.enum(CRAWL_STATES),
    url: z.string(),
    reason: z.string().optional().describe("Why it ended, unless it came to the site's end."),
    failureCode: z.string().optional().describe('The error code, if it failed.'),
    pageCount: z.int(),
    queued: z.int().describe('How many addresses were found and are still unread.'),
    skipped: z.partialRecord(z.enum(SKIP_REASONS), z.int()).describe('How many addresses were passed over, by reason.'),
    errors: z.array(error),
    pages: z.array(page),
    cursor: z.string().optional().describe('Where to go on. There is none once it has ended and all has been given.'),
    untrustedContent: z.boolean(),
  });
});

export type CrawlStatus = z.output<typeof statusSchema>;

/** The structured fields of every reply of `browser_crawl`. */
export function crawlOutput(): z.ZodRawShape {
  return statusSchema.unwrap().shape;
}
