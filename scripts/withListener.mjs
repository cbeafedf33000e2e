import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves a request listener on loopback, lends the origin, and closes. */
export async function withListener(listener, use) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close().closeAllConnections();
  }
}
