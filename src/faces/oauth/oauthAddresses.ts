import type { IncomingMessage } from 'node:http';
import { RESOURCE_PATH } from './oauthPaths';

/** Where clients reach this server. A client refuses metadata that names another address than the one it was given. */
export class OAuthAddresses {
  readonly origins: readonly [string, ...string[]];
  /** What this server's tokens are issued for. */
  readonly audience: string;

  constructor(listenOrigin: string, publicUrl: string | undefined) {
    const { hostname, port } = new URL(listenOrigin);
    const byName = new URL(`http://localhost:${port}`).origin;
    if (publicUrl !== undefined) this.origins = [new URL(publicUrl).origin];
    // The SDK takes no IPv6 address for an issuer without TLS.
    else this.origins = hostname === '127.0.0.1' ? [listenOrigin, byName] : [byName];
    this.audience = this.origins[0] + RESOURCE_PATH;
  }

  originFor({ headers }: IncomingMessage): string {
    return this.origins.find((origin) => new URL(origin).host === headers.host) ?? this.origins[0];
  }

  isOwnResource({ href }: URL): boolean {
    return this.origins.some((origin) => href.replace(/\/$/, '') === origin + RESOURCE_PATH);
  }
}
