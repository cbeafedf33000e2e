import { TillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Exchange, Face, ProtectedResource, Route } from '../http/face';
import { readJson } from '../http/json';
import type { Identity } from '../http/tokens';
import type { HttpMcpSession } from './httpMcpSession';

export const MAX_MCP_SESSIONS = 200;

/** MCP over Streamable HTTP. */
export class McpHttpFace implements Face {
  readonly routes: Route[];
  readonly #backend: Backend;
  /** The least recently used comes first. */
  readonly #mcpSessions = new Map<string, HttpMcpSession>();

  constructor(backend: Backend, resource?: ProtectedResource) {
    this.#backend = backend;
    this.routes = (['POST', 'GET', 'DELETE'] as const).map((method) => ({
      method,
      path: '/mcp',
      isPublic: false,
      resource,
      handle: (exchange, identity) => this.#handle(exchange, identity),
    }));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#mcpSessions.values()].map(({ connection }) => connection.close()));
  }

  async #handle(exchange: Exchange, identity: Identity): Promise<void> {
    const { request } = exchange;
    // Null, unlike undefined, tells the SDK that the body has been read.
    const body = (await readJson(request)) ?? null;
    const id = request.headers['mcp-session-id'];
    if (id !== undefined) {
      await this.#find(String(id), identity).handle(exchange, body);
      return;
    }
    const mcpSession = await this.#open(identity);
    try {
      await mcpSession.handle(exchange, body);
    } finally {
      if (!mcpSession.isInitialized) await mcpSession.connection.close();
    }
  }

  #find(id: string, { tokenName }: Identity): HttpMcpSession {
    const mcpSession = this.#mcpSessions.get(id);
    if (mcpSession?.connection.caller.tokenName !== tokenName) {
      throw new TillerError('not_found', 'This MCP session has ended. Initialize a new one.');
    }
    this.#mcpSessions.delete(id);
    this.#mcpSessions.set(id, mcpSession);
    return mcpSession;
  }

  async #open(identity: Identity): Promise<HttpMcpSession> {
    const { HttpMcpSession } = await import('./httpMcpSession');
    if (this.#mcpSessions.size >= MAX_MCP_SESSIONS) this.#makeRoom();
    const mcpSession = new HttpMcpSession(this.#backend, identity);
    this.#mcpSessions.set(mcpSession.id, mcpSession);
    void mcpSession.connection.ended.then(() => this.#mcpSessions.delete(mcpSession.id));
    await mcpSession.start();
    return mcpSession;
  }

  #makeRoom(): void {
    const unused = [...this.#mcpSessions.values()].find(({ isUnused }) => isUnused);
    if (!unused) throw new TillerError('limit_reached', `${MAX_MCP_SESSIONS} MCP clients are connected. Close one.`);
    this.#mcpSessions.delete(unused.id);
    void unused.connection.close();
  }
}
