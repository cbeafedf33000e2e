import { join } from 'node:path';
import { runWithCodeCache } from './cli/codeCache';
import { stopAtOnce } from './cli/stopAtOnce';

const [, , command, ...flags] = process.argv;
if (command === 'stop') stopAtOnce(flags);

// An MCP client waits for every start of `tiller mcp`, so that command keeps what it has compiled.
runWithCodeCache(join(__dirname, 'cliBundle.js'), { saves: command === 'mcp' });
