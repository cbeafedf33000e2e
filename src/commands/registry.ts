import { browserSession } from './browserSession';
import type { Command } from './command';

/** Every command. MCP tools, REST routes and the reference are derived from this list. */
export const COMMANDS: readonly Command[] = [browserSession];
