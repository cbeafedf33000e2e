import { X509Certificate } from 'node:crypto';
import type { Command } from 'commander';
import { listen } from '../faces/http/listen';
import { pinOf, roomOf, writePairing } from '../faces/relay/relayProtocol';
import { RelayServer } from '../faces/relay/relayServer';
import { TillerError } from '../protocol/errors';
import { loadRelayIdentity } from '../store/relayIdentity';
import { untilSignal } from './lifetime';
import { optionsOf } from './optionFlags';
import { issueFromFlags } from './tokenCommand';

const DEFAULT_RELAY_PORT = 3211;

export async function serveRelay(command: Command): Promise<void> {
  const { options, log } = optionsOf(command);
  const signalled = untilSignal();
  const relay = new RelayServer();
  const origin = await listen(relay.server, { host: options.host, port: options.port ?? DEFAULT_RELAY_PORT });
  relay.server.on('error', (error) => log.warn('The relay missed a connection', { error: error.message }));
  console.log(origin.replace('http', 'ws'));
  await signalled;
  await relay.close();
}

export async function pairRelay(name: string, command: Command): Promise<void> {
  const { relayUrl, dataDir } = optionsOf(command).options;
  if (relayUrl === undefined) {
    throw new TillerError('invalid_input', 'Name the relay with --relay-url, such as wss://relay.example.com.');
  }
  const { roomKey, cert } = await loadRelayIdentity(dataDir);
  const token = await issueFromFlags(name, command);
  console.log(writePairing({ relayUrl, room: roomOf(roomKey), pin: pinOf(new X509Certificate(cert)), token }));
  console.error(
    "On the agent's machine, put that in TILLER_REMOTE for tiller mcp. It holds a token, which a stop revokes.",
  );
}
