import { once } from 'node:events';
import { WebSocketServer, type WebSocket } from 'ws';
import * as z from 'zod';
import { CdpConnection } from '../../cdp/cdpConnection';
import { endWhenSilent, socketTransport } from '../../cdp/socketTransport';
import {
  BRIDGE_ID,
  BRIDGE_METHODS,
  BRIDGE_VERSION,
  REFUSED_CLOSE_CODE,
  textToSign,
  type TillerHello,
} from '../../protocol/bridge';
import { messageOf, TillerError } from '../../protocol/errors';
import { loadBridgePairing } from '../../store/bridgePairing';
import { parseJson } from '../../store/plainFiles';
import { randomToken } from '../../store/storedTokens';
import type { Backend } from '../backend';
import type { Upgrade } from '../http/face';
import { proofFor } from '../http/healthFace';
import { isSameSecret } from '../http/tokens';

/** Well within the 30 idle seconds after which Chromium stops an extension's worker. */
const HEARTBEAT_MS = 10_000;
const GREETING_LIMIT_MS = 5000;
const MAX_GREETING_BYTES = 16_384;
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

const text = z.string().max(200);
const helloSchema = z.object({ version: z.literal(BRIDGE_VERSION), nonce: text });
const proofSchema = z.object({ proof: text, instanceId: text, product: text, profileName: text });

const handshaker = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

export async function acceptBridge(backend: Backend, { request, socket, head }: Upgrade): Promise<void> {
  const { token, packedIds } = await loadBridgePairing(backend.options.dataDir);
  if (![BRIDGE_ID, ...packedIds].some((id) => request.headers.origin === `chrome-extension://${id}`)) {
    throw new TillerError('forbidden', "Only Tiller's own extension may connect here. Run tiller bridge.");
  }
  handshaker.handleUpgrade(request, socket, head, (webSocket) => {
    let unprovedBytes = 0;
    const limit = (chunk: Buffer): void => {
      unprovedBytes += chunk.length;
      if (unprovedBytes > MAX_GREETING_BYTES) webSocket.terminate();
    };
    socket.on('data', limit);
    webSocket.on('error', (error) => backend.host.log.debug('The bridge failed', { error: error.message }));
    greet(backend, webSocket, token).then(
      () => socket.off('data', limit),
      (error: unknown) => webSocket.close(REFUSED_CLOSE_CODE, messageOf(error).slice(0, 100)),
    );
  });
}

async function greet({ sessions, host: { log } }: Backend, webSocket: WebSocket, token: string): Promise<void> {
  const signal = AbortSignal.timeout(GREETING_LIMIT_MS);
  const next = async (): Promise<unknown> => {
    const received: unknown[] = await once(webSocket, 'message', { signal });
    return parseJson(String(received[0]));
  };
  const hello = helloSchema.safeParse(await next()).data;
  if (!hello) throw new Error('Tiller and this extension differ in version. Run tiller bridge, and reload it.');
  const nonce = randomToken();
  const proofOf = (signer: 'tiller' | 'bridge'): string => proofFor(token, textToSign(signer, hello.nonce, nonce));
  webSocket.send(JSON.stringify({ nonce, proof: proofOf('tiller'), heartbeatMs: HEARTBEAT_MS } satisfies TillerHello));
  const answer = proofSchema.safeParse(await next()).data;
  if (!answer || !isSameSecret(answer.proof, proofOf('bridge'))) throw new Error('The token is wrong. Pair again.');
  const { bridged } = sessions.sources;
  if (!bridged.hasRoomFor(answer.instanceId)) throw new Error('Another browser is connected. Unpair that one first.');

  const connection = new CdpConnection(socketTransport(webSocket), log);
  const beat = (): void => connection.root.sendRaw(BRIDGE_METHODS.heartbeat, {}, () => undefined);
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  connection.onClosing.on(() => {
    clearInterval(timer);
    log.info('The bridge has gone');
  });
  endWhenSilent(webSocket, HEARTBEAT_MS);
  bridged.accept(connection, answer);
  beat();
  log.info('The bridge is connected', { browser: answer.product });
}
