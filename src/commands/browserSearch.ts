import * as z from 'zod';
import { SEARCH_PROVIDERS } from '../protocol/options';
import { defineCommand } from './command';
import { queryInput, searchOutput } from './research/fields';
import { searchReply } from './research/searchReply';

export const browserSearch = defineCommand({
  name: 'browser_search',
  title: 'Search the web',
  description: 'Web search: titles, URLs, snippets.',
  effect: 'read',
  input: {
    query: queryInput,
    limit: z.int().min(1).max(30).optional(),
    provider: z.enum(SEARCH_PROVIDERS).optional(),
  },
  output: () => searchOutput.unwrap().shape,
  async run(call, { query, limit = 10, provider }) {
    const { inquire } = await import('../research/inquiry');
    const { search } = await import('../research/search/search');
    return searchReply(await inquire(call, (inquiry) => search(inquiry, { query, limit, provider })));
  },
});
