import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { connect, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { proofFor } from '../faces/http/healthFace';
import { readJson } from '../faces/http/json';
import { isSameSecret } from '../faces/http/tokens';
import { JOIN_PATH, JOIN_PROTOCOL } from '../faces/mcp/joinProtocol';
import { withoutBrackets } from '../policy/exposure';
import { hasCode, messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import { clearRecord, readRecords, type FoundRecord } from '../store/readRecords';
import { isInside } from '../store/roots';
import { randomToken } from '../store/storedTokens';
import { portOf } from './portOf';

/** An editor's extension host can be busy for seconds as a window opens. */
const ANSWER_TIMEOUT_MS = 10_000;
const LOOK_INTERVAL_MS = 200;

const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

export interface JoinedRuntime {
  /** Carries MCP as lines of JSON. The sessions made over it close when it does. */
  readonly socket: Socket;
  readonly origin: string;
  /** The root that holds the folder. */
  readonly root: string;
  /** New at each start of a runtime. */
  readonly key: string;
}

export interface JoinRequest extends Pick<Options, 'dataDir' | 'tools'> {
  folder: string;
  /** Take only a runtime with this root. */
  root?: string;
  /** The editor window whose terminal this is. */
  windowId?: string | undefined;
  /** A UUID. Joining with the same one after a stop gives the browsers back. */
  clientId?: string | undefined;
  /** Its browsers stay when it leaves, for the next connection with its `clientId`. */
  stays?: boolean;
  /** Take only a runtime whose root is the folder itself. */
  isExactRoot?: boolean;
}

/** Of the live runtimes with a root that holds the folder, joins the terminal's own, else the deepest, else the latest. */
export async function joinRuntime(wanted: JoinRequest, log: Logger): Promise<JoinedRuntime | undefined> {
  for (const { record, root } of await findCandidates(wanted, log)) {
    try {
      const socket = await connectProven(record, (proven, host) =>
        upgradeToJoin(proven, host, record.agentToken, wanted),
      );
      if (socket) return { socket, origin: record.origin, root, key: record.key };
      clearRecord(record.file);
    } catch (error) {
      log.warn(`The runtime at ${record.origin} could not be joined: ${messageOf(error)}`);
    }
  }
  return undefined;
}

/** Looks again and again, for a window that is still loading. */
export async function awaitRuntime(
  wanted: JoinRequest,
  log: Logger,
  limitMs: number,
): Promise<JoinedRuntime | undefined> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const runtime = await joinRuntime(wanted, log);
    if (runtime || Date.now() >= deadline) return runtime;
    await delay(LOOK_INTERVAL_MS);
  }
}

async function findCandidates(wanted: JoinRequest, log: Logger): Promise<{ record: FoundRecord; root: string }[]> {
  const onNewer = (file: string): void => log.warn(`${file} is a newer Tiller's record. Update Tiller to join it.`);
  const folder = await realpath(wanted.folder);
  const records = readRecords(wanted.dataDir, onNewer);
  const candidates = await Promise.all(
    records.flatMap((record) =>
      // A root that has been deleted holds no folder, resolved or not.
      record.roots.map(async (root) => ({ record, root: await realpath(root).catch(() => root) })),
    ),
  );
  const ownness = ({ windowId }: FoundRecord): number => Number(windowId !== undefined && windowId === wanted.windowId);
  return candidates
    .filter(({ root }) => isInside(root, folder) && root === (wanted.isExactRoot ? folder : (wanted.root ?? root)))
    .sort(
      (a, b) =>
        ownness(b.record) - ownness(a.record) ||
        b.root.length - a.root.length ||
        b.record.writtenAt - a.record.writtenAt,
    );
}

/** Whether the runtime that wrote the record answers at its address. */
export async function isGenuine(record: FoundRecord): Promise<boolean> {
  const socket = await connectProven(record, () => Promise.resolve()).catch(() => undefined);
  socket?.destroy();
  return socket !== undefined;
}

/** Undefined if the record is stale. `greet` gets the very connection on which the runtime proved itself. */
async function connectProven(
  record: FoundRecord,
  greet: (socket: Socket, host: string) => Promise<void>,
): Promise<Socket | undefined> {
  const { hostname, host } = new URL(record.origin);
  const socket = connect({ host: withoutBrackets(hostname), port: portOf(record.origin), noDelay: true });
  const timer = setTimeout(() => socket.destroy(new Error('It did not answer in time.')), ANSWER_TIMEOUT_MS);
  // Failures reach the requests below, and later ones show as the socket's close.
  socket.on('error', () => socket.destroy());
  try {
    await once(socket, 'connect');
    if (await provesItself(socket, host, record.key)) {
      await greet(socket, host);
      return socket;
    }
    socket.destroy();
    return undefined;
  } catch (error) {
    socket.destroy();
    if (hasCode(error, 'ECONNREFUSED')) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export async function upgradeToJoin(
  socket: Socket,
  host: string,
  token: string | undefined,
  { tools, clientId = '', stays }: Pick<JoinRequest, 'tools' | 'clientId' | 'stays'>,
): Promise<void> {
  const headers = {
    host,
    connection: 'upgrade',
    upgrade: JOIN_PROTOCOL,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const path = `${JOIN_PATH}?tools=${tools}&client=${clientId}${stays ? '&stays' : ''}`;
  const response = await ask(socket, { path, headers });
  if (response.statusCode === 101) return;
  throw new Error(refusalSchema.safeParse(await readJson(response)).data?.error.message ?? 'It refused.');
}

async function provesItself(socket: Socket, host: string, key: string): Promise<boolean> {
  const challenge = randomToken();
  const response = await ask(socket, {
    path: `/health?challenge=${challenge}`,
    headers: { host, connection: 'keep-alive' },
  });
  const body = await readJson(response).catch((error: unknown) => {
    if (!hasCode(error, 'invalid_input', 'too_large')) throw error;
  });
  const proof = z.object({ proof: z.string() }).safeParse(body).data?.proof ?? '';
  return isSameSecret(proof, proofFor(key, challenge));
}

function ask(socket: Socket, options: RequestOptions): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    if (socket.destroyed) throw new Error('It closed the connection.');
    const outgoing = request({ ...options, createConnection: () => socket });
    outgoing.on('response', resolve).on('upgrade', resolve).on('error', reject).end();
  });
}

/** Resolves once the runtime has closed this connection's sessions, or has had time to. */
export async function leaveRuntime({ socket }: JoinedRuntime): Promise<void> {
  if (socket.destroyed) return;
  const closed = once(socket, 'close', { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
  socket.end().resume();
  await Promise.allSettled([closed]);
  socket.destroy();
}
