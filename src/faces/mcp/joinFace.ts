import * as z from 'zod';
import { TillerError, toTillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Face, Upgrade } from '../http/face';
import type { Identity } from '../http/tokens';
import {
  COMMAND_CALLER_NAME,
  JOIN_PATH,
  JOIN_PROTOCOL,
  PROGRESS_METHOD,
  RUN_METHOD,
  STOPPED_METHOD,
} from './joinProtocol';

const KEEP_ALIVE_MS = 20_000;

/** Serves the commands that join this runtime: `tiller mcp`, `tiller read` and the like. */
export function joinFace(backend: Backend): Face {
  return {
    upgrades: [{ path: JOIN_PATH, isPublic: false, handle: (upgrade, identity) => join(backend, upgrade, identity) }],
  };
}

async function join(backend: Backend, { request, socket, head, url }: Upgrade, identity: Identity): Promise<void> {
  if (request.headers.upgrade !== JOIN_PROTOCOL) {
    throw new TillerError(
      'unsupported',
      'This runtime and the tiller command differ in version. Update the older one.',
    );
  }
  const [{ McpConnection }, { streamTransport }] = await Promise.all([
    import('./mcpConnection'),
    import('./streamTransport'),
  ]);
  if (!socket.readable) {
    socket.destroy();
    return;
  }
  const clientId = z.uuid().safeParse(url.searchParams.get('client')).data;
  const connection = new McpConnection(
    backend,
    identity,
    url.searchParams.get('tools') === 'core' ? 'core' : undefined,
    clientId,
  );
  const runRequest = z.object({
    method: z.literal(RUN_METHOD),
    params: z.object({ name: z.string(), input: z.unknown() }),
  });
  // A command that has gone needs no news.
  const onProgress = (message: string): void =>
    void connection.server.notification({ method: PROGRESS_METHOD, params: { message } }).catch(() => undefined);
  connection.server.setRequestHandler(runRequest, async ({ params }, { signal }) => {
    try {
      const caller = { ...connection.caller, name: COMMAND_CALLER_NAME };
      return { reply: await backend.pipeline.run(caller, params.name, params.input, { signal, onProgress }) };
    } catch (error) {
      const { code, message } = toTillerError(error);
      return { failure: { code, message } };
    }
  });

  const stopObeying = backend.pipeline.inFlight.onStopped.on(() => {
    connection.server.notification({ method: STOPPED_METHOD }).catch(() => undefined);
    // A client with an id comes back for its browsers.
    void (clientId ? connection.cutOff() : connection.close());
    socket.end();
  });
  void connection.ended.then(stopObeying);

  // The command ends its side first, and takes the close of ours as word that its browsers are gone.
  const stays = clientId !== undefined && url.searchParams.has('stays');
  for (const event of ['end', 'close']) socket.on(event, () => void (stays ? connection.cutOff() : connection.close()));
  // Another machine can go without a word.
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  void connection.ended.then(() => socket.end());
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: ${JOIN_PROTOCOL}\r\n\r\n`);
  socket.unshift(head);
  await connection.connect(streamTransport(socket, socket, backend.host.log));
}
