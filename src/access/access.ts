import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { refusalOf, rulesOf, type DomainRules } from '../policy/domainRules';
import { agentScopes, SCOPES, type Scope } from '../policy/scopes';
import type { Endpoint } from '../policy/urls';
import type { Caller } from '../protocol/caller';
import { Emitter } from '../protocol/emitter';
import { TillerError } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { issuedFiles, listIssued } from '../store/issuedTokens';
import type { Policy, SourceName } from '../store/policyFile';
import { isInside } from '../store/roots';
import { permits, tailnetTokenName, toGrant, type Grant, type Places } from './grant';
import { PolicyWatch } from './policyWatch';

type Holder = Pick<Caller, 'tokenName' | 'isOwner'>;

const OWNERS_GRANT: Grant = { scopes: SCOPES, rules: [] };

/** What each token may do, from the options, the policy file and the issued tokens. It follows changes to the files. */
export class Access {
  /** Fires within the `refresh` that finds a change. */
  readonly onChange = new Emitter();
  readonly #options: Options;
  readonly #host: Host;
  readonly #watch: PolicyWatch;
  #globalRules: DomainRules[] = [];
  #grants = new Map<string, Grant>();
  #issuedStamp: string | undefined;
  #nextExpiry = Infinity;

  constructor(options: Options, host: Host) {
    this.#options = options;
    this.#host = host;
    this.#watch = new PolicyWatch(options);
    this.refresh();
  }

  /** The last policy that could be read. */
  get policy(): Policy {
    return this.#watch.policy;
  }

  /** Costs two system calls when nothing has changed. */
  refresh(): void {
    const hasNewPolicy = this.#watch.refresh();
    const issuedStamp = issuedFiles(this.#options.dataDir).join();
    if (!hasNewPolicy && issuedStamp === this.#issuedStamp && Date.now() < this.#nextExpiry) return;
    this.#issuedStamp = issuedStamp;
    this.#gather();
    this.onChange.emit();
  }

  /** Why this token can do nothing at all, if that is so. */
  objectionTo(holder: Holder): TillerError | undefined {
    const { fault } = this.#watch;
    if (fault) {
      return new TillerError('blocked_by_policy', `Nothing is allowed until the policy is mended. ${fault.message}`);
    }
    if (!this.hasEnded(holder)) return undefined;
    return new TillerError('unauthorized', `The token "${holder.tokenName}" has ended. Ask the person for a new one.`);
  }

  /** It was revoked, has expired, or was taken out of the policy file. */
  hasEnded(holder: Holder): boolean {
    return !holder.isOwner && !this.#grants.has(holder.tokenName);
  }

  grantOf(holder: Holder): Grant {
    if (holder.isOwner) return OWNERS_GRANT;
    return (this.#watch.fault ? undefined : this.#grants.get(holder.tokenName)) ?? { scopes: [], rules: [] };
  }

  has(holder: Holder, scope: Scope): boolean {
    return this.grantOf(holder).scopes.includes(scope);
  }

  lackOf(holder: Holder, scope: Scope): TillerError | undefined {
    if (this.has(holder, scope)) return undefined;
    const cause = `This needs the scope "${scope}", which the token "${holder.tokenName}" does not have.`;
    return this.objectionTo(holder) ?? new TillerError('forbidden', `${cause} Ask the person for it.`);
  }

  require(holder: Holder, scope: Scope): void {
    const lack = this.lackOf(holder, scope);
    if (lack) throw lack;
  }

  hasRulesFor(holder: Holder): boolean {
    return this.#globalRules.length + this.grantOf(holder).rules.length > 0;
  }

  /** Why the global rules or the token's keep it from this place. */
  refusalOf(holder: Holder, where: Endpoint | URL): TillerError | undefined {
    const objection = this.objectionTo(holder);
    if (objection) return new TillerError('blocked_by_policy', objection.message);
    return refusalOf(this.#globalRules, where) ?? refusalOf(this.grantOf(holder).rules, where);
  }

  /** Why the token or this workspace may not use such a browser. */
  refusalOfBrowser(holder: Holder, source: SourceName, profile: string | undefined): TillerError | undefined {
    const limits: [string, Places][] = [
      [`The token "${holder.tokenName}"`, this.grantOf(holder)],
      ...this.#workspaceLimits().map((places): [string, Places] => ['This workspace', places]),
    ];
    for (const [who, { profiles, sources }] of limits) {
      const refuse = (what: string): TillerError =>
        new TillerError('blocked_by_policy', `${who} may not use ${what}. Ask the person to change its rules.`);
      if (!permits(sources, source)) return refuse(`a ${source} browser`);
      if (profile && !permits(profiles, profile)) return refuse(`the profile ${JSON.stringify(profile)}`);
    }
    return undefined;
  }

  #gather(): void {
    const { policy, fault } = this.#watch;
    const { allowDomains, denyDomains, dataDir } = this.#options;
    if (fault) this.#host.log.error('Every call is refused until the policy is mended', { error: fault.message });
    this.#globalRules = [
      ...rulesOf('the allowDomains and denyDomains options', { allow: allowDomains, deny: denyDomains }),
      ...rulesOf('the policy file', policy),
    ];
    const issued = listIssued(dataDir);
    this.#nextExpiry = Math.min(...issued.map(({ expiresAt }) => expiresAt ?? Infinity));
    this.#grants = new Map(issued.map((written) => [written.name, toGrant(written)]));
    const standing = policy.tokens ?? [];
    for (const written of standing) this.#grants.set(written.name, toGrant(written));
    const agents = toGrant(
      standing.findLast(({ name }) => name === 'agent') ?? { name: 'agent' },
      agentScopes(this.#options),
    );
    for (const name of ['agent', ...this.#options.tailscaleUsers.map(tailnetTokenName)]) this.#grants.set(name, agents);
  }

  /** For each root, the entries that hold it, or else those for `*`. */
  #workspaceLimits(): Places[] {
    const { workspaces = [] } = this.policy;
    const base = dirname(this.#options.policyFile ?? '');
    const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
    const folderOf = (written: string): string => real(resolve(base, written.replace(/^~(?=$|[\\/])/, homedir())));
    const others = workspaces.filter(({ path }) => path === '*');
    const roots = this.#host.roots();
    const limitsOf = (root: string): Places[] => {
      const named = workspaces.filter(({ path }) => path !== '*' && isInside(folderOf(path), real(root)));
      return named.length > 0 ? named : others;
    };
    return roots.length > 0 ? roots.flatMap(limitsOf) : others;
  }
}
