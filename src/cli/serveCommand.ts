import type { Command } from 'commander';
import { startRuntime, type Runtime } from '../runtime/runtime';
import { checkRoot } from '../sources/launchedSource';
import { cliHost } from './cliHost';
import { surviveStrayFailures, untilSignal, untilUnchanged } from './lifetime';
import { optionsOf } from './optionFlags';

const UNUSED_MS = 5000;

export async function serve(command: Command): Promise<void> {
  const { options, log } = optionsOf(command);
  checkRoot(options);
  surviveStrayFailures(log);
  const signalled = untilSignal();
  const { forExec } = command.opts<{ forExec?: string }>();
  const runtime = await startRuntime(options, cliHost(log), {
    joinRoots: forExec === undefined ? undefined : [forExec],
  });
  const greeting = options.dashboard
    ? `${runtime.dashboardUrl}\n\nOpen that address to watch.`
    : `${runtime.origin}\n\nThe dashboard is off.`;
  console.log(`${greeting} To connect an agent, give its MCP client this:`);
  console.log(clientSnippet(runtime));
  if (runtime.oauth) console.log(`\nA client can also ask for access by OAuth, at ${runtime.oauth.resource.audience}`);
  await (forExec === undefined ? signalled : Promise.race([signalled, untilUnused(runtime)]));
  await runtime.close();
  process.exit(0);
}

/** A runtime that `tiller exec` left in the background ends with its last session. */
function untilUnused({ sessions }: Runtime): Promise<void> {
  return untilUnchanged(() => (sessions.isIdle ? 0 : Date.now()), UNUSED_MS);
}

function clientSnippet({ origin, agentToken, options }: Runtime): string {
  const base = options.tailscalePublish === 'off' ? origin : options.publicUrl;
  const tiller = { type: 'http', url: `${base ?? origin}/mcp`, headers: { Authorization: `Bearer ${agentToken}` } };
  return JSON.stringify({ mcpServers: { tiller } }, undefined, 2);
}
