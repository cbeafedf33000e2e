import { DASHBOARD_ACCESS_PATH, DASHBOARD_SOCKET_PATH, decodeToUi, socketProtocols } from '../../src/protocol/uiWire';
import { takeToken } from './dashboardToken';
import { download } from './download';
import type { Outage, Transport, TransportListener } from './transport';

const RETRY_MS = 2000;
const ASKING = {
  message: "Enter the address that tiller serve or tiller dashboard prints, or the owner's token alone.",
  canRetry: false,
  asksForToken: true,
};

const NO_TOKEN: Outage = { ...ASKING, title: 'A token is needed' };
const WRONG_TOKEN: Outage = { ...ASKING, title: 'The token is wrong' };
const AGENTS_TOKEN: Outage = { ...ASKING, title: "An agent's token cannot open the dashboard" };
const UNREACHABLE: Outage = {
  title: 'Tiller is not answering',
  message: 'It may have stopped. This page connects again as soon as it is back.',
  canRetry: true,
};

export function socketTransport(): Transport {
  let socket: WebSocket | undefined;
  let retryTimer: number | undefined;
  let current: TransportListener | undefined;

  const connect = (listener: TransportListener): void => {
    clearTimeout(retryTimer);
    socket?.close();
    socket = undefined;
    current = listener;
    const token = takeToken();
    if (token === undefined) {
      listener.onOutage(NO_TOKEN);
      return;
    }
    const opened = new WebSocket(
      location.origin.replace(/^http/, 'ws') + DASHBOARD_SOCKET_PATH,
      socketProtocols(token),
    );
    socket = opened;
    opened.binaryType = 'arraybuffer';
    opened.onopen = () => listener.onOpen();
    opened.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => listener.onMessage(decodeToUi(data));
    opened.onclose = async () => {
      const outage = await diagnose(token);
      if (socket !== opened) return;
      listener.onOutage(outage);
      if (outage.canRetry) retryTimer = setTimeout(() => connect(listener), RETRY_MS);
    };
  };

  // Entering the address again with a token changes only its fragment, which loads nothing.
  window.addEventListener('hashchange', () => current && connect(current));
  return {
    connect,
    saveFile: download,
    send(message) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
  };
}

/** A page is never told why a socket was refused, so a plain request asks. */
async function diagnose(token: string): Promise<Outage> {
  const headers = { authorization: `Bearer ${token}` };
  if (!/^[!-~]+$/.test(token)) return WRONG_TOKEN;
  const [answer] = await Promise.allSettled([fetch(DASHBOARD_ACCESS_PATH, { headers })]);
  const status = answer.status === 'fulfilled' ? answer.value.status : undefined;
  if (status === 401) return WRONG_TOKEN;
  return status === 403 ? AGENTS_TOKEN : UNREACHABLE;
}
