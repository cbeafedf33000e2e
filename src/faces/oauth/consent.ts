import type { ServerResponse } from 'node:http';
import { InvalidRequestError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { AuthorizationParams } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import * as z from 'zod';
import { parseDomain } from '../../policy/domainRules';
import { DEFAULT_SCOPES } from '../../policy/scopes';
import { messageOf } from '../../protocol/errors';
import { randomToken } from '../../store/storedTokens';
import type { Client } from './clients';
import { OFFERED_SCOPES, sendEnded, sendForm, sendOnward, type ConsentForm } from './consentPage';
import { ExpiringMap } from './expiringMap';
import type { Grants } from './grants';
import type { OwnerProof } from './ownerProof';

const ANSWER_MS = 600_000;
/** More than the router's rate limit lets in during that time, so a stranger cannot push the owner's request out. */
const MAX_WAITING = 500;
const MAX_DOMAINS = 100;

const answerSchema = z.object({
  request: z.string(),
  answer: z.enum(['allow', 'deny']),
  scope: z.union([z.string().transform((one) => [one]), z.array(z.string())]).default([]),
  useProfile: z.string().optional(),
  domains: z.string().default(''),
  proof: z.string().default(''),
});

interface Waiting {
  readonly client: Client;
  readonly params: AuthorizationParams;
}

/** Puts a client's request to the owner. There is no cookie, so each answer carries its own proof of the owner. */
export class Consent {
  readonly #grants: Grants;
  readonly #proof: OwnerProof;
  readonly #profile: string | undefined;
  readonly #waiting = new ExpiringMap<Waiting>(ANSWER_MS, MAX_WAITING);

  /** `profile` is the one that default sessions use, if any. */
  constructor(grants: Grants, proof: OwnerProof, profile: string | undefined) {
    this.#grants = grants;
    this.#proof = proof;
    this.#profile = profile;
  }

  ask(client: Client, params: AuthorizationParams, response: ServerResponse): void {
    if (!/^[\w-]{43}$/.test(params.codeChallenge)) {
      throw new InvalidRequestError("The code_challenge must be the verifier's SHA-256, in base64url.");
    }
    const requestId = randomToken();
    this.#waiting.set(requestId, { client, params });
    sendForm(response, 200, this.#formOf(requestId, { client, params }));
  }

  async answer(body: unknown, response: ServerResponse): Promise<void> {
    const given = answerSchema.safeParse(body).data;
    const waiting = given && this.#waiting.get(given.request);
    if (!given || !waiting) {
      sendEnded(response);
      return;
    }
    const { client, params } = waiting;
    if (given.answer === 'deny') {
      this.#waiting.delete(given.request);
      sendOnward(response, 'Access was denied', returnAddress(params, { error: 'access_denied' }));
      return;
    }

    const scopes = OFFERED_SCOPES.map(({ scope }) => scope).filter((scope) => given.scope.includes(scope));
    const allow = given.domains.split(/[\s,;]+/).filter((entry) => entry !== '');
    const profiles = this.#profile !== undefined && given.useProfile !== undefined ? [this.#profile] : [];
    const problems = {
      scopes: scopes.length === 0 ? 'Tick at least one, or press Deny.' : undefined,
      domains: problemOf(allow),
    };
    // The proof comes last, so that a slip in the form does not spend a consent code.
    const refusal = problems.scopes || problems.domains ? { status: 400 } : this.#proof.check(given.proof);
    if (refusal) {
      sendForm(response, refusal.status, {
        ...this.#formOf(given.request, waiting),
        ticked: scopes,
        usesProfile: profiles.length > 0,
        domains: given.domains,
        problems: { ...problems, proof: 'message' in refusal ? refusal.message : undefined },
      });
      return;
    }
    this.#waiting.delete(given.request);
    const code = await this.#grants.open(client, params, { scopes, allow, profiles });
    sendOnward(response, 'Access was allowed', returnAddress(params, { code }));
  }

  #formOf(requestId: string, { client, params }: Waiting): ConsentForm {
    return {
      requestId,
      clientName: client.client_name ?? '',
      redirectUri: params.redirectUri,
      ticked: DEFAULT_SCOPES,
      profile: this.#profile,
      usesProfile: false,
      domains: '',
    };
  }
}

function problemOf(domains: readonly string[]): string | undefined {
  if (domains.length > MAX_DOMAINS) return `Give at most ${MAX_DOMAINS} domains.`;
  try {
    for (const domain of domains) parseDomain(domain);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function returnAddress({ redirectUri, state }: AuthorizationParams, outcome: Record<string, string>): URL {
  const address = new URL(redirectUri);
  for (const [name, value] of Object.entries(outcome)) address.searchParams.set(name, value);
  if (state !== undefined) address.searchParams.set('state', state);
  return address;
}
