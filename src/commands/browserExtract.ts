import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { defineTabCommand } from './command';
import { extractionReply } from './extract/extractionReply';
import { extractAs, fieldOf, FORMATS } from './extract/formats';
import { extractionOutput } from './outputs/contentOutputs';
import { continuedReply, paging } from './replies/pageReply';

export const browserExtract = defineTabCommand({
  name: 'browser_extract',
  title: 'Extract content',
  description: 'Main content as Markdown, or another format. data: JSON-LD, microdata. url: read a PDF or text file.',
  effect: 'read',
  core: true,
  input: {
    format: z.enum(FORMATS).optional(),
    ref: z.string().optional(),
    fullPage: z.boolean().optional(),
    url: z.string().optional(),
    ...paging,
  },
  output: extractionOutput,
  async run(call, { format = 'markdown', ref, fullPage, url, maxChars, cursor }) {
    const field = fieldOf(format);
    if (cursor !== undefined) return continuedReply(call.turn.tab, cursor, { maxChars, field });
    if (ref !== undefined && url !== undefined) {
      throw new TillerError('invalid_input', 'A ref is a part of the page, and a url is another file. Give only one.');
    }
    const scope = fullPage === true || ref !== undefined ? 'all' : 'main';
    return extractionReply(call, { format, ref, url, maxChars, field }, (reader) => extractAs(format, reader, scope));
  },
});
