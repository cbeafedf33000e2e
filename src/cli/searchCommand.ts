import type { Command } from 'commander';
import { searchOutput } from '../commands/research/fields';
import { listResults } from '../commands/research/searchReply';
import { describeFailure } from '../research/search/outcome';
import { printProgress, printResult } from './printResult';
import { withTools } from './toolRunner';

export function search(words: string[], command: Command): Promise<void> {
  const { json = false, limit, provider } = command.opts<{ json?: boolean; limit?: string; provider?: string }>();
  const found = withTools(command, async (run) => {
    const { data } = await run('browser_search', { query: words.join(' '), limit, provider });
    const outcome = searchOutput.parse(data);
    for (const failure of outcome.failures) printProgress(`Passed over ${describeFailure(failure)}`);
    return { text: listResults(outcome.results) || `${outcome.provider} has no results.`, json: outcome };
  });
  return printResult(found, json);
}
