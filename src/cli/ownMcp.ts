import { AGENT } from '../faces/http/tokens';
import { McpConnection } from '../faces/mcp/mcpConnection';
import { streamTransport } from '../faces/mcp/streamTransport';
import { hasCode, messageOf } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { openListener, type Listener } from '../runtime/listener';
import { runtimeOn, portlessRuntime } from '../runtime/runtime';
import { checkRoot } from '../sources/launchedSource';
import { tokensFile } from '../store/storedTokens';

/** Serves standard input and output from a runtime of this process's own, until `stop` resolves. */
export async function serveOwnMcp(options: Options, host: Host, stop: Promise<unknown>): Promise<void> {
  checkRoot(options);
  // The bridge looks for Tiller at the port that it was paired with.
  const port = options.bridge ? options.port : (options.port ?? 0);
  const listener = await listenIfPossible({ ...options, port }, host);
  try {
    const runtime = listener ? runtimeOn(listener, options, host) : portlessRuntime(options, host);
    if (listener && options.dashboard) host.log.info(watchHint(listener, options));
    const connection = new McpConnection(runtime, AGENT);
    await connection.connect(streamTransport(process.stdin, process.stdout, host.log));
    await Promise.race([stop, connection.ended]);
    await Promise.all([connection.close(), runtime.close()]);
  } finally {
    await listener?.close();
  }
}

/** A client's log is no place for the token itself. */
function watchHint({ origin }: Listener, { token, tokenFile, dataDir }: Options): string {
  const place = token === undefined ? (tokenFile ?? tokensFile(dataDir)) : 'your configuration';
  return `Watch at ${origin}/dashboard, with the owner's token from ${place}`;
}

/** The tools need no port, and a configured one is often taken by another client's `tiller mcp`. */
async function listenIfPossible(options: Options, host: Host): Promise<Listener | undefined> {
  try {
    // Its browsers end with its client, so no other agent should come to depend on it.
    return await openListener(options, host, { joinRoots: [] });
  } catch (error) {
    if (!hasCode(error, 'listen_failed')) throw error;
    const mayRetry = options.port !== 0;
    host.log.warn(`${messageOf(error)} ${mayRetry ? 'Trying a free port.' : 'There is no dashboard or cdpUrl.'}`);
    return mayRetry ? listenIfPossible({ ...options, port: 0 }, host) : undefined;
  }
}
