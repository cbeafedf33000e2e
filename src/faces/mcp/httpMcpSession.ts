import { randomUUID } from 'node:crypto';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CancelledNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { TillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Exchange } from '../http/face';
import type { Identity } from '../http/tokens';
import { McpConnection } from './mcpConnection';

/** Time for a client whose event stream broke to open it again. */
const RECONNECT_MS = 30_000;
const SILENCE_MS = 3_600_000;

/** One client's `Mcp-Session-Id`. Most clients leave without a word, so it also ends when it looks abandoned. */
export class HttpMcpSession {
  readonly id = randomUUID();
  readonly connection: McpConnection;
  readonly #backend: Backend;
  readonly #transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => this.id });
  #openRequests = 0;
  #hasListened = false;
  /** A stop closed its event stream, so the lack of one does not mean that the client has left. */
  #isCutOff = false;
  #hasEnded = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(backend: Backend, identity: Identity) {
    this.#backend = backend;
    this.connection = new McpConnection(backend, identity);
    const stopObeying = backend.killSwitch.onStop.on(() => this.#closeStream());
    this.#transport.onclose = () => {
      this.#hasEnded = true;
      clearTimeout(this.#timer);
      stopObeying();
    };
    this.#transport.onmessage = (message) => {
      // A cancelled request gets no answer, so nothing else would end its response.
      const requestId = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
      if (requestId !== undefined) this.#transport.closeSSEStream(requestId);
    };
  }

  get isInitialized(): boolean {
    return this.#transport.sessionId !== undefined;
  }

  /** Nothing would be lost by ending it. */
  get isUnused(): boolean {
    return this.#openRequests === 0 && !this.#hasBrowser();
  }

  start(): Promise<void> {
    return this.connection.connect(this.#transport);
  }

  async handle({ request, response, signal }: Exchange, body: unknown): Promise<void> {
    if (signal.aborted) return;
    if (request.method === 'GET' && this.#backend.killSwitch.state) {
      // Clients take this status to mean that there is no stream, and any other for a broken server.
      throw new TillerError('method_not_allowed', 'There is no event stream while agents are stopped.');
    }
    if (request.method === 'GET') this.#isCutOff = false;
    clearTimeout(this.#timer);
    this.#openRequests++;
    response.on('close', () => {
      this.#hasListened ||= request.method === 'GET' && response.statusCode === 200;
      if (--this.#openRequests === 0) this.#endIfAbandoned();
    });
    await this.#transport.handleRequest(request, response, body);
  }

  /** Its calls end their own responses. The session stays, so that the client goes on after a resume. */
  #closeStream(): void {
    this.#isCutOff = true;
    this.#transport.closeStandaloneSSEStream();
  }

  #hasBrowser(): boolean {
    return this.#backend.sessions.all.some(({ creator }) => creator.id === this.connection.caller.id);
  }

  #endIfAbandoned(): void {
    // The request that ends a session closes after it, and a timer would keep the session in memory.
    if (this.#hasEnded) return;
    const isListener = this.#hasListened && !this.#isCutOff;
    const patience = isListener ? RECONNECT_MS : SILENCE_MS;
    const check = (): void => {
      // A client that never listens may only be thinking, so its browsers are left to their own idle timeout.
      if (!isListener && this.#hasBrowser()) this.#endIfAbandoned();
      else void this.connection.close();
    };
    this.#timer = setTimeout(check, patience).unref();
  }
}
