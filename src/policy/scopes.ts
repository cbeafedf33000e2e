/** What a token may do. No scope implies another. */
export const SCOPES = ['read', 'act', 'evaluate', 'cdp', 'storage', 'execute', 'proxy', 'webdriver', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** Of a token whose maker named none. */
export const DEFAULT_SCOPES: readonly Scope[] = ['read', 'act'];
/** Of the built-in agent token, unless the policy file gives it others. */
export function agentScopes({ allowExecute }: { allowExecute: boolean }): Scope[] {
  return SCOPES.filter((scope) => scope !== 'admin' && (scope !== 'execute' || allowExecute));
}

/** Takes any case, and "raw CDP" for `cdp`. */
export function scopeNamed(name: string): Scope | undefined {
  const word = name.toLowerCase().replace(/[\s_-]|^\s*raw/g, '');
  return SCOPES.find((scope) => scope === word);
}
