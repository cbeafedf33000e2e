import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CLI, cliEnv } from './tillerProcess';

/** An MCP client with shorthands. `call` gives a result's text, and throws the text of an error result. */
function withShorthands(client: Client) {
  const result = (name: string, input: Record<string, unknown> = {}) => client.callTool({ name, arguments: input });
  const call = async (name: string, input?: Record<string, unknown>) => {
    const { content, isError } = await result(name, input);
    const { text } = (content as { text: string }[])[0];
    if (isError) throw new Error(text);
    return text;
  };
  return { client, result, call };
}

/** Connects over Streamable HTTP. `close` ends the MCP session, and with it the client's browsers. */
export async function connectHttp(origin: string, token: string) {
  const client = new Client({ name: 'test client', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit });
  await client.connect(transport);
  const close = () => transport.terminateSession().finally(() => client.close());
  return { ...withShorthands(client), transport, close };
}

/** Starts the built `tiller mcp`. With no runtime flag in `args` it joins a runtime whose roots hold `cwd`. */
export async function connectStdio(setUp: { dataDir: string; cwd: string; args?: string[]; env?: NodeJS.ProcessEnv }) {
  const { dataDir, cwd, args = [], env } = setUp;
  const client = new Client({ name: 'test client', version: '1.0.0' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    env: { ...cliEnv(dataDir), ...env } as Record<string, string>,
    cwd,
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr?.on('data', (chunk) => (stderr += chunk));
  await client.connect(transport).catch((error) => {
    throw new Error(`tiller mcp did not start: ${stderr}`, { cause: error });
  });
  return { ...withShorthands(client), pid: transport.pid as number, stderr: () => stderr, close: () => client.close() };
}
