import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { PolicyWatch } from '../../access/policyWatch';
import type { Caller } from '../../protocol/caller';
import { TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { findIssued } from '../../store/issuedTokens';
import { loadStoredTokens } from '../../store/storedTokens';

/** Whose token a request came with. */
export type Identity = Pick<Caller, 'tokenName' | 'isOwner'>;

const OWNER: Identity = { tokenName: 'owner', isOwner: true };
export const AGENT: Identity = { tokenName: 'agent', isOwner: false };

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** From a header of the scheme Bearer, or of Basic with the token as its password. */
export function tokenIn(header: string | undefined): string | undefined {
  const [, scheme, credentials = ''] = /^(Bearer|Basic) +(\S+)$/i.exec(header ?? '') ?? [];
  if (scheme?.toLowerCase() !== 'basic') return scheme && credentials;
  return /^[^:]*:(.*)$/.exec(Buffer.from(credentials, 'base64').toString())?.[1];
}

export class Tokens {
  readonly owner: string;
  /** Derived one way from the owner's, so it lasts as long as that does. */
  readonly agent: string;
  readonly #dataDir: string;
  readonly #watch: PolicyWatch;

  /** The owner's is the configured one, or else the data folder's. */
  static async load(options: Options): Promise<Tokens> {
    const stored = await loadStoredTokens(options.dataDir);
    return new Tokens(options.token ?? stored.ownerToken, stored.agentKey, options);
  }

  private constructor(owner: string, agentKey: string, options: Options) {
    this.#dataDir = options.dataDir;
    this.#watch = new PolicyWatch({ ...options, token: owner });
    this.owner = owner;
    this.agent = createHmac('sha256', agentKey).update(owner).digest('hex').slice(0, 48);
  }

  /** A token that was issued for an audience counts only where that is given. */
  identify(token: string, audience?: string): Identity | undefined {
    const [isOwner, isAgent] = [isSameSecret(token, this.owner), isSameSecret(token, this.agent)];
    if (isOwner) return OWNER;
    if (isAgent) return AGENT;
    const tokenName = this.#nameOf(token, audience);
    return tokenName === undefined ? undefined : { tokenName, isOwner: false };
  }

  /** Identifies a request by its bearer token, or throws `unauthorized`. */
  authenticate(request: IncomingMessage, audience?: string): Identity {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const identity = token === undefined ? undefined : this.identify(token, audience);
    if (identity) return identity;
    const cause = token === undefined ? 'The request has no token.' : 'The token is wrong.';
    const remedy = 'Send "Authorization: Bearer TOKEN", with a token that tiller serve prints.';
    throw new TillerError('unauthorized', `${cause} ${remedy}`);
  }

  #nameOf(token: string, audience: string | undefined): string | undefined {
    this.#watch.refresh();
    const { tokens = [] } = this.#watch.policy;
    const listed = tokens.find((entry) => entry.token !== undefined && isSameSecret(token, entry.token));
    if (listed) return listed.name;
    const issued = findIssued(this.#dataDir, token);
    if (issued?.audience !== undefined && issued.audience !== audience) return undefined;
    // With another's name it would reach that one's sessions.
    const takenNames = [OWNER.tokenName, AGENT.tokenName, ...tokens.map(({ name }) => name)];
    return issued && issued.use === undefined && !takenNames.includes(issued.name) ? issued.name : undefined;
  }
}
