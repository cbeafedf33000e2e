import type { Socket } from 'node:net';

/** Passes bytes both ways until either side closes. */
export function splice(client: Socket, server: Socket): void {
  // A reset must stay a reset, or a reply that was cut short could pass for a whole one.
  server.on('error', () => client.destroyed || client.resetAndDestroy());
  if (client.destroyed) {
    server.destroy();
    return;
  }
  client.on('close', () => server.destroy());
  client.pipe(server).pipe(client);
}
