import type { Tool, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { Command } from '../../commands/command';
import { publishedSchema } from '../../commands/publishedSchema';
import type { Options } from '../../protocol/options';

const HINTS: Record<Command['effect'], ToolAnnotations> = {
  read: { readOnlyHint: true },
  write: { destructiveHint: false },
  consequential: { destructiveHint: true },
};

export function toolListing(commands: readonly Command[], listed: Options['tools']): Tool[] {
  return commands
    .filter(({ core }) => listed === 'all' || core)
    .map(({ name, title, description, effect, input }) => ({
      name,
      description,
      inputSchema: { ...publishedSchema(input) },
      annotations: { title, ...HINTS[effect] },
    }));
}
