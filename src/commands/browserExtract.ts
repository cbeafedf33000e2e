import * as z from 'zod';
import { defineTabCommand } from './command';
import { extractionReply } from './extract/extractionReply';
import { extractAs, fieldOf, FORMATS } from './extract/formats';
import { continuedReply, paging } from './replies/pageReply';

export const browserExtract = defineTabCommand({
  name: 'browser_extract',
  title: 'Extract content',
  description: 'Get the main content as Markdown, or another format. data: JSON-LD, microdata.',
  effect: 'read',
  core: true,
  input: {
    format: z.enum(FORMATS).optional(),
    ref: z.string().optional(),
    fullPage: z.boolean().optional(),
    ...paging,
  },
  async run(call, { format = 'markdown', ref, fullPage, maxChars, cursor }) {
    const field = fieldOf(format);
    if (cursor !== undefined) return continuedReply(call.turn.tab, cursor, { maxChars, field });
    const scope = fullPage === true || ref !== undefined ? 'all' : 'main';
    return extractionReply(call, { ref, maxChars, field }, (reader) => extractAs(format, reader, scope));
  },
});
