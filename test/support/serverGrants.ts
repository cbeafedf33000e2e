import type { ServerGrants } from '../../src/protocol/serverGrants';

/** The part of a host that asks about local servers. By default nobody is there, and none is allowed. */
export function withGrants(grants: Partial<ServerGrants>) {
  return { serverGrants: { place: 'the editor', hosts: [], noteTyped() {}, ask: async () => 'unasked', ...grants } };
}
