import type { Socket } from 'node:net';

/** Passes bytes both ways until either side closes. */
export function splice(client: Socket, server: Socket): void {
  server.on('error', () => {
    // The server has answered in full, and only refuses to read more.
    if (client.writableEnded) client.unpipe(server).resume();
    // A reset must stay a reset, or a reply that was cut short could pass for a whole one.
    else if (!client.destroyed) client.resetAndDestroy();
  });
  if (client.destroyed) {
    server.destroy();
    return;
  }
  client.on('close', () => server.destroy());
  client.pipe(server).pipe(client);
}
