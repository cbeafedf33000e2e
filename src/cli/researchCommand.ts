import type { Command } from 'commander';
import type * as z from 'zod';
import { describeSearches } from '../commands/research/describeSearches';
import { researchOutput } from '../commands/research/fields';
import { printProgress, printResult } from './printResult';
import { withTools } from './toolRunner';

interface Flags {
  json?: boolean;
  url?: string[];
  search?: boolean;
  maxSources?: string;
  maxChars?: string;
}

export function research(queries: string[], command: Command): Promise<void> {
  const { json = false, url: urls, search, maxSources, maxChars } = command.opts<Flags>();
  const found = withTools(command, async (run) => {
    const { data } = await run('browser_research', { queries, urls, search, maxSources, maxChars });
    const evidence = researchOutput.parse(data);
    const { sources, failed, searches } = evidence;
    for (const line of describeSearches(searches)) printProgress(line);
    for (const { url, code, reason } of failed) printProgress(`Failed: ${url} (${code}) ${reason}`);
    const hasFailure = failed.length > 0 || searches.some(({ provider }) => provider === undefined);
    if (sources.length === 0 && hasFailure) process.exitCode = 1;
    return { text: describeChunks(evidence), json: evidence };
  });
  return printResult(found, json);
}

function describeChunks({ chunks, sources }: z.output<typeof researchOutput>): string {
  if (chunks.length === 0) return sources.length === 0 ? 'No source was read.' : 'Nothing that was read matches.';
  const parts = chunks.map(({ query, url, title, heading, text }, index) => {
    const start = query === chunks[index - 1]?.query ? '' : `# ${query}\n\n`;
    return `${start}## ${[heading, title].filter(Boolean).join(' · ') || url}\n${url}\n\n${text}`;
  });
  return parts.join('\n\n');
}
