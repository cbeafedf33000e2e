import type { Command } from 'commander';
import * as z from 'zod';
import { MAX_CHARS_LIMIT } from '../protocol/options';
import { printResult, type Printable } from './printResult';
import { withTools, type RunTool } from './toolRunner';
import { dismissingDialogs, visitPage } from './visitPage';

const partSchema = z.object({
  url: z.string(),
  title: z.string(),
  markdown: z.string(),
  cursor: z.string().optional(),
});

export function read(url: string, command: Command): Promise<void> {
  const { json = false, profile } = command.opts<{ json?: boolean; profile?: string }>();
  const page = withTools(command, async (run) => {
    await visitPage(run, url, profile);
    return wholeMarkdown(dismissingDialogs(run));
  });
  return printResult(page, json);
}

async function wholeMarkdown(run: RunTool): Promise<Printable> {
  const partAt = async (cursor?: string): Promise<z.output<typeof partSchema>> => {
    const { data } = await run('browser_extract', { format: 'markdown', maxChars: MAX_CHARS_LIMIT, cursor });
    return partSchema.parse(data);
  };
  let part = await partAt();
  const { url, title } = part;
  let { markdown } = part;
  while (part.cursor !== undefined) {
    part = await partAt(part.cursor);
    markdown += part.markdown;
  }
  return { text: markdown, json: { url, title, markdown, untrustedContent: true } };
}
