import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  CancelledNotificationSchema,
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { errorResult } from '../faces/mcp/errorResult';
import { STOPPED_METHOD } from '../faces/mcp/joinProtocol';
import { streamTransport } from '../faces/mcp/streamTransport';
import { TillerError, toTillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { stoppedError } from '../protocol/stop';
import { leaveRuntime, type JoinedRuntime } from '../runtime/joinRuntime';

const REPEATED_INITIALIZE_ID = 'tiller:initialize';
const RESTART_NOTE = "Tiller's runtime restarted, so your earlier sessions, tabs and refs are gone, if you had any.";

/** Joins the runtime's successor, or throws what the client is to be told. */
type FindAgain = () => Promise<JoinedRuntime>;

/** Relays an MCP client to a joined runtime, and to its successor when that runtime restarts. */
class McpRelay {
  readonly #client: Transport;
  readonly #findAgain: FindAgain;
  readonly #log: Logger;
  readonly #pending = new Map<RequestId, JSONRPCRequest>();
  #link: { runtime: JoinedRuntime; transport: Transport } | undefined;
  #isRejoining = false;
  #initialize: JSONRPCRequest | undefined;
  #hasCalledTool = false;
  #owesRestartNote = false;
  #isClosed = false;
  /** The key of a runtime that closed the connection for a stop, and so still has the browsers. */
  #stoppedKey: string | undefined;

  constructor(client: Transport, runtime: JoinedRuntime, findAgain: FindAgain, log: Logger) {
    this.#client = client;
    this.#findAgain = findAgain;
    this.#log = log;
    this.#use(runtime);
    client.onmessage = (message) => this.#fromClient(message);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#link) await leaveRuntime(this.#link.runtime);
  }

  #use(runtime: JoinedRuntime): Transport {
    const { socket, key } = runtime;
    if (key !== this.#stoppedKey) this.#owesRestartNote = this.#hasCalledTool;
    this.#stoppedKey = undefined;
    const transport = streamTransport(socket, socket, this.#log);
    transport.onmessage = (message) => this.#fromRuntime(message);
    transport.onclose = () => socket.destroy();
    socket.on('close', () => this.#lose());
    this.#link = { runtime, transport };
    this.#log.info(`Joined the runtime of ${runtime.root} at ${runtime.origin}`);
    void transport.start();
    return transport;
  }

  #fromClient(message: JSONRPCMessage): void {
    if (this.#isClosed) return;
    const isRequest = isJSONRPCRequest(message);
    if (isRequest && !this.#link && message.method === 'ping') {
      void this.#client.send({ jsonrpc: '2.0', id: message.id, result: {} });
      return;
    }
    if (isRequest) this.#pending.set(message.id, message);
    const cancelledId = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    if (cancelledId !== undefined) this.#pending.delete(cancelledId);

    if (this.#link) void this.#link.transport.send(message);
    else if (isRequest && !this.#isRejoining) void this.#rejoin();
  }

  #fromRuntime(message: JSONRPCMessage): void {
    if ('method' in message && message.method === STOPPED_METHOD) {
      this.#stoppedKey = this.#link?.runtime.key;
      return;
    }
    if ('method' in message || message.id === undefined) {
      void this.#client.send(message);
      return;
    }
    const request = this.#pending.get(message.id);
    if (!request) return;
    this.#pending.delete(request.id);
    if (request.method === 'initialize') this.#initialize = request;
    const isToolResult = request.method === 'tools/call' && 'result' in message;
    this.#hasCalledTool ||= isToolResult;
    void this.#client.send(isToolResult ? { ...message, result: this.#withRestartNote(message.result) } : message);
  }

  #withRestartNote(result: Result): Result {
    if (!this.#owesRestartNote) return result;
    this.#owesRestartNote = false;
    const toolResult = CallToolResultSchema.parse(result);
    const [part] = toolResult.content;
    // An error's text must still start with its code.
    if (part?.type === 'text') {
      part.text = toolResult.isError ? `${part.text}\n${RESTART_NOTE}` : `${RESTART_NOTE}\n${part.text}`;
    }
    return toolResult;
  }

  #lose(): void {
    this.#link = undefined;
    if (this.#isClosed) return;
    if (this.#stoppedKey !== undefined) {
      this.#failPending(stoppedError());
      return;
    }
    this.#log.warn('The joined runtime has gone. The next call looks for it again.');
    const cause =
      "Tiller's runtime closed during this call, as it does when its window reloads, and your browser with it.";
    this.#failPending(new TillerError('session_gone', `${cause} The call may have taken effect. Navigate again.`));
  }

  /** The requests that arrive meanwhile wait in `#pending`. None of them has been sent, so none can run twice. */
  async #rejoin(): Promise<void> {
    this.#isRejoining = true;
    try {
      const transport = this.#use(await this.#findAgain());
      if (this.#initialize) void transport.send({ ...this.#initialize, id: REPEATED_INITIALIZE_ID });
      for (const request of this.#pending.values()) void transport.send(request);
    } catch (error) {
      this.#failPending(toTillerError(error));
    } finally {
      this.#isRejoining = false;
    }
  }

  #failPending(error: TillerError): void {
    const failure = { code: ErrorCode.ConnectionClosed, message: `${error.code}: ${error.message}` };
    for (const { id, method } of this.#pending.values()) {
      const outcome = method === 'tools/call' ? { result: errorResult(error) } : { error: failure };
      void this.#client.send({ jsonrpc: '2.0', id, ...outcome });
    }
    this.#pending.clear();
  }
}

/** Serves standard input and output through a joined runtime, until `stop` resolves. */
export async function serveJoinedMcp(
  runtime: JoinedRuntime,
  findAgain: FindAgain,
  log: Logger,
  stop: Promise<unknown>,
): Promise<void> {
  const client = streamTransport(process.stdin, process.stdout, log);
  const relay = new McpRelay(client, runtime, findAgain, log);
  const broken = new Promise<void>((resolve) => (client.onclose = resolve));
  await client.start();
  await Promise.race([stop, broken]);
  await relay.close();
}
