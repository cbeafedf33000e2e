import * as z from 'zod';
import { toNavigableUrl } from '../policy/urls';
import { TillerError } from '../protocol/errors';
import { defineCommand } from './command';
import { paging } from './replies/pageReply';
import { queryInput, researchOutput } from './research/fields';
import { researchReply } from './research/researchReply';

const MAX_QUERIES = 10;
const MAX_SOURCES = 20;

export const browserResearch = defineCommand({
  name: 'browser_research',
  title: 'Research',
  description:
    'Search (up to 10 queries), read the results, return the best passages verbatim. urls: read these instead, or too with search.',
  effect: 'read',
  input: {
    query: queryInput.optional(),
    queries: z.array(queryInput).max(MAX_QUERIES).optional(),
    urls: z.array(z.string()).max(MAX_SOURCES).optional(),
    search: z.boolean().optional(),
    maxSources: z.int().min(1).max(MAX_SOURCES).optional(),
    maxChars: paging.maxChars,
  },
  output: () => researchOutput.unwrap().shape,
  async run(call, input) {
    const queries = [...new Set([input.query ?? [], input.queries ?? []].flat())];
    if (queries.length === 0 || queries.length > MAX_QUERIES) {
      throw new TillerError('invalid_input', `Give a query, or up to ${MAX_QUERIES} queries, to rank passages by.`);
    }
    const urls = (input.urls ?? []).map(toNavigableUrl);
    if (urls.some(({ protocol }) => protocol === 'about:')) {
      throw new TillerError('invalid_input', 'Give only http or https addresses in urls.');
    }
    const { maxSources = Math.min(MAX_SOURCES, 4 + 2 * queries.length), maxChars = call.options.maxChars } = input;
    const request = { queries, urls, searches: urls.length === 0 || input.search === true, maxSources, maxChars };
    const { inquire } = await import('../research/inquiry');
    const { research } = await import('../research/evidence/research');
    return researchReply(await inquire(call, (inquiry) => research(inquiry, request)), queries, maxChars);
  },
});
