import type { AddressKind } from '../policy/addresses';
import { type Endpoint, formatEndpoint } from '../policy/urls';
import { TillerError } from '../protocol/errors';
import { MAX_SERVER_QUESTIONS, type ServerAnswer } from '../protocol/serverGrants';

/** Where the person can be asked about a local server, and what came of it if they were. */
export interface Asking {
  place: string;
  answer?: Exclude<ServerAnswer, 'allowed'>;
  /** The person reads the refusal, not an agent. */
  isPersons?: boolean;
}

/** A refusal that `allowedHosts` would lift. */
export class UnlistedHostError extends TillerError {
  readonly endpoint: Endpoint;
  readonly asking: Asking | undefined;

  constructor(endpoint: Endpoint, kind: AddressKind, asking?: Asking) {
    const target = formatEndpoint(endpoint);
    const cause = `${target} is a ${kind} address, which pages may not reach by default.`;
    super('blocked_by_policy', `${cause} ${remedyFor(target, asking)}`);
    this.endpoint = endpoint;
    this.asking = asking;
  }
}

function remedyFor(target: string, asking: Asking | undefined): string {
  const listing = `add "${target}" to the allowedHosts setting`;
  const inSettings = `${listing} (--allowed-hosts), or set allowPrivateNetwork`;
  const bySettings = `To allow it, ${inSettings}.`;
  if (!asking) return bySettings;
  switch (asking.answer) {
    case undefined:
      return `To allow it, open http://${target} directly, which asks the person, or ${listing}.`;
    case 'denied':
      if (asking.isPersons) return 'You denied it. To allow it after all, open it again.';
      return `The person was asked in ${asking.place} and denied it. Try again only if they say so, or once they ${listing}.`;
    case 'unanswered':
      if (asking.isPersons) return `To allow it, open it again and answer the question in ${asking.place}.`;
      return `The person was asked in ${asking.place} and has not allowed it. Try again once they do, or once they ${listing}.`;
    case 'unseen':
      return `A person can allow it in ${asking.place}. Or else ${inSettings}.`;
    case 'crowded':
      return `${MAX_SERVER_QUESTIONS} questions about other servers wait in ${asking.place}. Try again once one is answered, or ${listing}.`;
    case 'withdrawn':
      return 'A stop ended the question about it. To allow it, open it again.';
    case 'unasked':
      return bySettings;
  }
}

export function metadataRefusal(endpoint: Endpoint): TillerError {
  return new TillerError(
    'blocked_by_policy',
    `${formatEndpoint(endpoint)} is a cloud metadata address, which hands out credentials. No setting allows it.`,
  );
}

export function tillerPortRefusal(endpoint: Endpoint): TillerError {
  return new TillerError(
    'blocked_by_policy',
    `${formatEndpoint(endpoint)} is one of Tiller's own ports. No setting lets a page reach it; use your own browser.`,
  );
}
