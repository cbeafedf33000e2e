import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { readPairing, writePairing } from '../../src/faces/relay/relayProtocol';
import { joinRemote } from '../../src/runtime/remote/joinRemote';
import { connectStdio } from '../support/mcpClient';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { runTiller, spawnTiller } from '../support/tillerProcess';

const WORDS = 'The harbour master is out';

let relay: ReturnType<typeof spawnTiller>;
let relayUrl: string;
let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let pairing: string;
/** A relay that is not to be trusted: it keeps all that passes, and changes what it is told to. */
const tap = { server: new WebSocketServer({ host: '127.0.0.1', port: 0 }), seen: [] as Buffer[], alters: '' };

const waits = () => tiller.logLines.filter((line) => line.includes('Waiting at the relay')).length;
const elsewhere = () => ({ dataDir: join(tiller.folder, 'elsewhere'), cwd: tiller.folder });
const joinWith = (change: object) =>
  joinRemote({ ...tiller.options, remote: writePairing({ ...readPairing(pairing), ...change }) });

async function startRelay(port: string) {
  relay = spawnTiller(['relay', '--port', port], { dataDir: import.meta.dirname, cwd: import.meta.dirname });
  await once(relay.child.stdout, 'data');
  relayUrl = relay.output.stdout.trim();
}

beforeAll(async () => {
  [site] = await Promise.all([startSite(), startRelay('0')]);
  tiller = await startTestRuntime({ relayUrl });
  tap.server.on('connection', async (agent, { url }) => {
    const onward = new WebSocket(relayUrl + url).on('error', () => undefined);
    const opened = once(onward, 'open').catch(() => undefined);
    for (const [name, from, to] of [
      ['up', agent, onward],
      ['down', onward, agent],
    ] as const) {
      from
        .on('close', () => to.terminate())
        .on('message', async (data: Buffer) => {
          tap.seen.push(Buffer.from(data));
          if (tap.alters === name) [tap.alters, data[data.length - 1]] = ['', ~data[data.length - 1]];
          await opened;
          to.send(data);
        });
    }
  });
  const tapped = `ws://127.0.0.1:${tap.server.address().port}`;
  pairing = (
    await runTiller(['relay', 'pair', '--relay-url', tapped], { dataDir: tiller.dataDir, cwd: tiller.root })
  ).stdout.trim();
  await vi.waitUntil(waits, 15_000);
});
afterAll(async () => {
  await tiller.close();
  relay.child.kill();
  tap.server.close();
  site.close();
});

test('an agent works through the relay, which sees no plain text, and an altered frame ends the link', async () => {
  const mcp = await connectStdio({ ...elsewhere(), env: { TILLER_REMOTE: pairing } });
  const url = site.page(`<p>${WORDS}</p>`.repeat(60_000));
  await mcp.call('browser_navigate', { url, waitUntil: 'load' });
  expect((await mcp.call('browser_extract', { format: 'text', maxChars: 2_000_000 })).length).toBeGreaterThan(
    1_500_000,
  );
  const seen = Buffer.concat(tap.seen);
  for (const plain of [WORDS, url, 'browser_navigate', 'jsonrpc', 'HTTP/1.1', readPairing(pairing).token]) {
    expect(seen.includes(plain), plain).toBe(false);
  }

  const list = () => mcp.call('browser_session', { action: 'list' });
  for (const direction of ['up', 'down']) {
    tap.alters = direction;
    await expect(list()).rejects.toThrow(/^session_gone/);
    await expect.poll(() => tiller.sessions.all).toEqual([]);
    expect(await list()).toContain('No sessions are open.');
  }
  await mcp.close();
});

test('the link is TLS 1.3 with X25519 and AES-256-GCM', async () => {
  const socket = (await joinWith({})).socket as TLSSocket;
  expect([socket.getProtocol(), socket.getCipher().name]).toEqual(['TLSv1.3', 'TLS_AES_256_GCM_SHA384']);
  expect(socket.getEphemeralKeyInfo()).toMatchObject({ name: 'X25519' });
  socket.destroy();
});

test('another key is refused before the token is sent, and knowing the room grants nothing', async () => {
  await expect(joinWith({ pin: 'ab' })).rejects.toThrow('may be an impostor');
  await expect(joinWith({ token: 'guess' })).rejects.toThrow('The token is wrong');
  await expect(joinWith({ room: 'ab', relayUrl })).rejects.toThrow('No runtime is waiting');
  expect(() => readPairing(pairing.slice(0, -9))).toThrow('cut short');
});

test('garbage, floods and dropped links end neither the relay nor the runtime', async () => {
  const { port } = new URL(relayUrl);
  const closed = (socket: NodeJS.EventEmitter) =>
    new Promise((done) => socket.on('error', () => undefined).on('close', done));
  const raw = Array.from({ length: 300 }, () => connect(Number(port), '127.0.0.1').end(randomBytes(2000)).resume());
  await Promise.all(raw.map(closed));
  const joiners = Array.from({ length: 60 }, (_, index) => {
    const socket = new WebSocket(`${relayUrl}/join/${readPairing(pairing).room}`);
    return socket.on('open', () =>
      index % 3 === 0 ? socket.terminate() : socket.send(randomBytes(index % 3 === 1 ? 900 : 2e6)),
    );
  });
  await Promise.all(joiners.map(closed));
  const works = () => joinWith({}).then(({ socket }) => socket.destroy().destroyed, String);
  await expect.poll(works).toBe(true);

  relay.child.kill('SIGKILL');
  await relay.exited;
  await startRelay(port);
  await expect.poll(waits).toBe(2);
  expect(await works()).toBe(true);
});
