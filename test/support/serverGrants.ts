import type { ServerGrants } from '../../src/protocol/serverGrants';

/** The part of a host that asks about local servers. By default nobody is there, and none is allowed. */
export function withGrants(grants: Partial<ServerGrants>) {
  const nobodyAsked = { place: 'the editor', hosts: [], noteTyped() {}, withdrawAll() {}, ask: async () => 'unasked' };
  return { serverGrants: { ...nobodyAsked, ...grants } };
}

/** Has the gate admit an agent's address. No browser starts. */
export function admit(gate, url: string, name = 'Test agent') {
  const caller = { id: 'agent', name, tokenName: 'agent', isOwner: false };
  return gate.admitNavigation(new URL(url), { caller, signal: new AbortController().signal });
}
