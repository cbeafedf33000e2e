import { parsePairingCode, REFUSED_CLOSE_CODE, type TillerHello } from '../protocol/bridge';
import { answerHello, helloOf } from './greet';
import { saveRun, state } from './state';

const RETRY_MS = 1500;
const GREETING_LIMIT_MS = 10_000;
const MISSED_BEATS = 2.5;

interface Listener {
  onMessage(text: string): void;
  /** Runs before each connection, and after it. */
  reset(): Promise<void>;
}

/** The socket to Tiller. It comes back by itself for as long as there is a pairing code. */
export class Link {
  readonly #listener: Listener;
  #socket: WebSocket | undefined;
  #timer: number | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  send(message: object): void {
    if (state.isConnected) this.#socket?.send(JSON.stringify(message));
  }

  connect(): void {
    const pairing = parsePairingCode(state.pairingCode);
    if (this.#socket || !pairing) return;
    const socket = new WebSocket(pairing.url);
    const nonce = crypto.randomUUID();
    this.#socket = socket;
    this.#expectWithin(GREETING_LIMIT_MS);
    socket.onopen = () => socket.send(JSON.stringify(helloOf(nonce)));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      socket.onmessage = null;
      this.#greet(socket, pairing.token, nonce, data).catch(() => this.drop('That address is not a Tiller.'));
    };
    socket.onclose = ({ code, reason }) => this.drop(code === REFUSED_CLOSE_CODE ? reason : '');
  }

  /** It does not wait for the socket to close, which a half-open one would not do. */
  drop(trouble: string): void {
    const socket = this.#socket;
    this.#socket = undefined;
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
    if (state.isConnected) void this.#listener.reset();
    // This call to the browser also keeps the worker awake for the next try.
    void saveRun({ isConnected: false, trouble });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.connect(), RETRY_MS);
  }

  async #greet(socket: WebSocket, token: string, nonce: string, text: string): Promise<void> {
    // Nothing in it is used before its proof has been checked.
    const hello = JSON.parse(text) as TillerHello;
    const [proof] = await Promise.all([answerHello(token, nonce, hello), this.#listener.reset()]);
    if (this.#socket !== socket) return;
    if (!proof) {
      this.drop('The Tiller at that address has another token. Run tiller bridge, and pair again.');
      return;
    }
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      if (!state.isConnected) void saveRun({ isConnected: true, trouble: '' });
      this.#expectWithin(hello.heartbeatMs * MISSED_BEATS);
      this.#listener.onMessage(data);
    };
    socket.send(JSON.stringify(proof));
  }

  #expectWithin(limitMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.drop('Tiller has stopped answering.'), limitMs);
  }
}
