import * as vscode from 'vscode';
import { VERSION } from '../protocol/version';
import type { WindowRuntime } from './windowRuntime';

const PROVIDER_ID = 'tiller';
const LABEL = 'Tiller';

/** Offers the runtime to the editor's own MCP client, and so to Copilot. */
export function registerMcpServer(runtime: WindowRuntime): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  runtime.onStateChange.on(({ phase }) => {
    if (phase !== 'starting') changed.fire();
  });
  const registration = vscode.lm.registerMcpServerDefinitionProvider(PROVIDER_ID, {
    onDidChangeMcpServerDefinitions: changed.event,
    async provideMcpServerDefinitions() {
      const state = await runtime.settled();
      if (state.phase !== 'ready') return [];
      // The editor keeps its list of the tools until this changes.
      const version = `${VERSION}+${state.options.tools}`;
      return [new vscode.McpHttpServerDefinition(LABEL, mcpUri(state.held.origin), {}, version)];
    },
    // The editor stores definitions, and a stored port may be another program's by now. So the token is added only
    // here, at each start, together with the present address.
    async resolveMcpServerDefinition({ version }) {
      const { origin, agentToken } = await runtime.require();
      const headers = { Authorization: `Bearer ${agentToken}` };
      return new vscode.McpHttpServerDefinition(LABEL, mcpUri(origin), headers, version);
    },
  });
  return vscode.Disposable.from(registration, changed);
}

function mcpUri(origin: string): vscode.Uri {
  return vscode.Uri.parse(`${origin}/mcp`);
}
