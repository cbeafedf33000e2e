import { EventEmitter, once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const DRIVER_EXTENSION = join(import.meta.dirname, 'driver');
export const VSIX = join(import.meta.dirname, '../../tiller.vsix');

/** The test's end of the driver extension. An editor started with `env` connects each time that a window loads. */
export async function startDriver() {
  const answers = new EventEmitter();
  let current: Socket | undefined;
  let lastId = 0;
  const server = createServer((socket) => {
    current = socket;
    // A window that reloads drops its connection.
    createInterface(socket)
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        const answer = JSON.parse(line);
        answers.emit(String(answer.id), answer);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const callOn = async (socket: Socket, operation: string, args: unknown[]) => {
    const id = ++lastId;
    socket.write(`${JSON.stringify({ id, operation, args })}\n`);
    const [{ result, error }] = await once(answers, String(id));
    if (error) throw new Error(error);
    return result;
  };
  const call = (operation: string, ...args: unknown[]) => callOn(current!, operation, args);

  return {
    env: { TEST_DRIVER_PORT: String((server.address() as AddressInfo).port) },
    nextWindow: () => once(server, 'connection'),
    call,
    /** Gives the `call` of the next window to load, while this one's stays with the present window. */
    async otherWindow() {
      const present = current;
      const [socket] = await once(server, 'connection');
      current = present;
      return (operation: string, ...args: unknown[]) => callOn(socket, operation, args);
    },
    /** Starts Tiller's server in the editor's own MCP client, and answers that client's questions in advance. */
    async startMcp() {
      await call('command', 'setContext', 'vscode.chat.tools.global.autoApprove.testMode', true);
      await call('command', 'workbench.mcp.startServer', 'tiller.tiller/Tiller', { waitForLiveTools: true });
    },
    tool: (name: string, input: object = {}): Promise<string> => call('invokeTool', `mcp_tiller_${name}`, input),
    close() {
      current?.destroy();
      server.close();
    },
  };
}

export type Driver = Awaited<ReturnType<typeof startDriver>>;
