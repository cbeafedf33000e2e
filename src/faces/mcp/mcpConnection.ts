import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type CallToolRequest,
  type CallToolResult,
  type ReadResourceResult,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { refuseUnwieldyInput } from '../../commands/callLimits';
import type { Reply } from '../../commands/command';
import { INSTRUCTIONS } from '../../commands/instructions';
import type { Caller } from '../../protocol/caller';
import { messageOf, toTillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { VERSION } from '../../protocol/version';
import type { Backend } from '../backend';
import { MAX_BODY_BYTES, tooLarge } from '../http/json';
import type { Identity } from '../http/tokens';
import { Elicitation } from './elicitation';
import { errorResult } from './errorResult';
import { toolListing } from './toolListing';

type RequestContext = RequestHandlerExtra<ServerRequest, ServerNotification>;

const STATUS = {
  uri: 'tiller://status',
  name: 'status',
  description: "Tiller's version, and your open sessions with their tabs",
  mimeType: 'application/json',
};
const RESOURCE_NOT_FOUND = -32002;
const MAX_NAME_LENGTH = 60;
/** The SDK would build a validator for every connection, though only elicitation needs one. */
const LATE_VALIDATOR: jsonSchemaValidator = {
  getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema),
};

/** One MCP client, over any transport. It is a caller of its own, whose sessions close when it ends. */
export class McpConnection {
  readonly caller: Caller;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- McpServer would publish its own schemas and errors.
  readonly server = new Server(
    { name: 'tiller', title: 'Tiller', version: VERSION },
    { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator: LATE_VALIDATOR },
  );
  /** Resolves once the connection has ended and its sessions are closed. */
  readonly ended: Promise<void>;
  readonly #backend: Backend;
  readonly #elicitation = new Elicitation();

  #keepsSessions = false;

  /** Connections of one token and one `clientId` are the same caller. */
  constructor(
    backend: Backend,
    identity: Identity,
    listed: Options['tools'] = backend.options.tools,
    clientId: string = randomUUID(),
  ) {
    const { server } = this;
    this.#backend = backend;
    this.caller = {
      ...identity,
      id: `mcp:${clientId}:${identity.tokenName}`,
      get name() {
        const given = server.getClientVersion()?.name.trim() ?? '';
        return given.slice(0, MAX_NAME_LENGTH) || 'MCP client';
      },
    };
    this.ended = new Promise<void>((resolve) => (server.onclose = resolve)).then(() =>
      this.#keepsSessions ? undefined : backend.sessions.release(this.caller),
    );
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolListing(backend.pipeline.tools, listed) }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, context) => this.#callTool(params, context));
    server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [STATUS] }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
    server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => this.#readResource(params.uri));
  }

  connect(transport: Transport): Promise<void> {
    return this.server.connect(transport);
  }

  /** Leaves its sessions to the client's next connection, or else to their idle timeout. */
  cutOff(): Promise<void> {
    this.#keepsSessions = true;
    return this.close();
  }

  async close(): Promise<void> {
    await this.server.close();
    await this.ended;
  }

  async #callTool(params: CallToolRequest['params'], context: RequestContext): Promise<CallToolResult> {
    const { name, arguments: input = {} } = params;
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    let isAnswered = false;
    const onProgress = (message: string): void => {
      if (progressToken === undefined || isAnswered) return;
      context
        .sendNotification({
          method: 'notifications/progress',
          params: { progressToken, progress: ++progress, message },
        })
        .catch((error: unknown) => this.#backend.host.log.debug('Progress was not sent', { error: messageOf(error) }));
    };
    const elicit = this.server.getClientCapabilities()?.elicitation?.form && this.#elicitation.during(context);
    try {
      // The pipeline checks this too, but measuring a deep input would overflow the stack first.
      refuseUnwieldyInput(input);
      if (Buffer.byteLength(JSON.stringify(input)) > MAX_BODY_BYTES) throw tooLarge("The tool's input");
      return toResult(
        await this.#backend.pipeline.run(this.caller, name, input, { signal: context.signal, onProgress, elicit }),
      );
    } catch (error) {
      return errorResult(toTillerError(error));
    } finally {
      isAnswered = true;
    }
  }

  async #readResource(uri: string): Promise<ReadResourceResult> {
    if (uri !== STATUS.uri) throw new McpError(RESOURCE_NOT_FOUND, `The only resource is ${STATUS.uri}.`);
    const { data } = await this.#backend.pipeline.run(this.caller, 'browser_session', { action: 'list' });
    return { contents: [{ uri, mimeType: STATUS.mimeType, text: JSON.stringify({ version: VERSION, ...data }) }] };
  }
}

function toResult({ text, image }: Reply): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text }];
  if (image) content.push({ type: 'image', mimeType: image.mimeType, data: image.base64 });
  return { content };
}
