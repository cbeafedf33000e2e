import { rulesOf, type DomainRules, type WrittenLists } from '../policy/domainRules';
import { DEFAULT_SCOPES, type Scope } from '../policy/scopes';

/** Which browsers may be used. A list that is not given, or that holds `*`, sets no limit. */
export interface Places {
  readonly profiles?: readonly string[] | undefined;
  readonly sources?: readonly string[] | undefined;
}

/** All that one token may do. */
export interface Grant extends Places {
  readonly scopes: readonly Scope[];
  readonly rules: readonly DomainRules[];
}

export interface WrittenGrant extends WrittenLists, Places {
  readonly name: string;
  readonly scopes?: readonly Scope[] | undefined;
}

export function toGrant(written: WrittenGrant, fallback: readonly Scope[] = DEFAULT_SCOPES): Grant {
  const { name, scopes = fallback, profiles, sources } = written;
  return { scopes, profiles, sources, rules: rulesOf(`the rules of the token "${name}"`, written) };
}

/** No token can be given such a name. */
export function tailnetTokenName(login: string): string {
  return `tailnet:${login}`;
}

export function permits(list: readonly string[] | undefined, name: string): boolean {
  return list?.some((entry) => entry === '*' || entry.toLowerCase() === name.toLowerCase()) ?? true;
}
