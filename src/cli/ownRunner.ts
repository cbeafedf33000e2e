import { AGENT } from '../faces/http/tokens';
import { COMMAND_CALLER_NAME } from '../faces/mcp/joinProtocol';
import type { Caller } from '../protocol/caller';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { portlessRuntime } from '../runtime/runtime';
import type { OnProgress, ToolRunner } from './toolRunner';

/** An agent may be the one at the terminal, so a command has an agent's rights, as it does when it joins. */
const CALLER: Caller = { ...AGENT, id: 'cli', name: COMMAND_CALLER_NAME };

export function ownRunner(options: Options, host: Host, onProgress: OnProgress): ToolRunner {
  const runtime = portlessRuntime(options, host);
  return { run: (name, input) => runtime.pipeline.run(CALLER, name, input, { onProgress }), close: runtime.close };
}
