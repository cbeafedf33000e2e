import * as z from 'zod';
import { SEARCH_PROVIDERS } from '../../protocol/options';
import { FAILURE_REASONS } from '../../research/search/outcome';

const MAX_QUERY_LENGTH = 500;

export const queryInput = z.string().trim().min(1).max(MAX_QUERY_LENGTH);

// These are built on first use, so that no start pays for them.

const failures = z.lazy(() =>
  z.array(
    z.object({
      provider: z.enum(SEARCH_PROVIDERS),
      reason: z.enum([...FAILURE_REASONS, 'cooling_down']),
      message: z.string(),
    }),
  ),
);

export const searchOutput = z.lazy(() =>
  z.object({
    query: z.string(),
    provider: z.enum(SEARCH_PROVIDERS).describe('The one that answered.'),
    results: z.array(
      z.object({
        rank: z.int(),
        title: z.string(),
        url: z.string(),
        snippet: z.string(),
        provider: z.enum(SEARCH_PROVIDERS),
      }),
    ),
    failures: failures.unwrap().describe('The providers that were passed over.'),
    untrustedContent: z.literal(true),
  }),
);

export const researchOutput = z.lazy(() =>
  z.object({
    chunks: z.array(
      z.object({
        query: z.string(),
        url: z.string(),
        title: z.string(),
        heading: z.string(),
        text: z.string(),
        score: z.number(),
        untrustedContent: z.literal(true),
      }),
    ),
    omitted: z.int().describe('How many more chunks a larger maxChars would give.'),
    sources: z.array(
      z.object({ url: z.string(), title: z.string(), duplicates: z.array(z.string()), isTruncated: z.boolean() }),
    ),
    failed: z.array(z.object({ url: z.string(), code: z.string(), reason: z.string() })),
    searches: z.array(
      z.object({
        query: z.string(),
        provider: z.enum(SEARCH_PROVIDERS).optional().describe('Absent if none answered.'),
        resultCount: z.int(),
        failures: failures.unwrap(),
      }),
    ),
    untrustedContent: z.literal(true),
  }),
);
