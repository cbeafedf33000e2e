import { join } from 'node:path';
import { runWithCodeCache } from './cli/codeCache';

// An MCP client waits for every start of `tiller mcp`, so that command keeps what it has compiled.
runWithCodeCache(join(__dirname, 'cliBundle.js'), { saves: process.argv[2] === 'mcp' });
