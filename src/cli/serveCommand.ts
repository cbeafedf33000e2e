import type { Command } from 'commander';
import { startRuntime, type Runtime } from '../runtime/runtime';
import { checkRoot } from '../sources/launchedSource';
import { cliHost } from './cliHost';
import { surviveStrayRejections, untilSignal } from './lifetime';
import { optionsOf } from './optionFlags';

export async function serve(command: Command): Promise<void> {
  const { options, log } = optionsOf(command);
  checkRoot(options);
  surviveStrayRejections(log);
  const signalled = untilSignal();
  const runtime = await startRuntime(options, cliHost(log));
  const greeting = options.dashboard
    ? `${runtime.dashboardUrl}\n\nOpen that address to watch.`
    : `${runtime.origin}\n\nThe dashboard is off.`;
  console.log(`${greeting} To connect an agent, give its MCP client this:`);
  console.log(clientSnippet(runtime));
  if (runtime.oauth) console.log(`\nA client can also ask for access by OAuth, at ${runtime.oauth.resource.audience}`);
  await signalled;
  await runtime.close();
  process.exit(0);
}

function clientSnippet({ origin, agentToken }: Runtime): string {
  const tiller = { type: 'http', url: `${origin}/mcp`, headers: { Authorization: `Bearer ${agentToken}` } };
  return JSON.stringify({ mcpServers: { tiller } }, undefined, 2);
}
