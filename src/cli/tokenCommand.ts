import type { Command } from 'commander';
import type { WrittenGrant } from '../access/grant';
import { PolicyWatch } from '../access/policyWatch';
import { agentScopes, DEFAULT_SCOPES } from '../policy/scopes';
import { TillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';
import { issueToken, listIssued, revokeIssued } from '../store/issuedTokens';
import { grantSchema } from '../store/policyFile';
import { optionsOf } from './optionFlags';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

interface Listed extends WrittenGrant {
  from: 'built in' | 'policy file' | 'issued';
  expiresAt?: string | undefined;
}

export async function createToken(name: string, command: Command): Promise<void> {
  console.log(await issueFromFlags(name, command));
  console.error(`Issued "${name.trim()}". Keep the token now: only its hash is stored. A stop revokes it.`);
}

export function issueFromFlags(name: string, command: Command): Promise<string> {
  const { options } = optionsOf(command);
  const { scopes, allow, deny, profiles, sources, expires } = command.opts<Record<string, unknown>>();
  const { data, error } = grantSchema.safeParse({ name, scopes, allow, deny, profiles, sources });
  if (!data) {
    const faults = error.issues.map(({ path: [key], message }) => `${String(key)}: ${message.replace(/\.$/, '')}.`);
    throw new TillerError('invalid_input', faults.join(' '));
  }
  if (allTokens(options).some((other) => other.name === data.name)) {
    throw new TillerError(
      'invalid_input',
      `There is a token "${data.name}" already. Choose another name, or revoke it.`,
    );
  }
  const expiresAt = typeof expires === 'string' ? Date.now() + millisecondsOf(expires) : undefined;
  return issueToken(options.dataDir, { ...data, scopes: data.scopes ?? [...DEFAULT_SCOPES], expiresAt });
}

export function listTokens(command: Command): void {
  const tokens = allTokens(optionsOf(command).options);
  console.log(command.opts<{ json?: boolean }>().json ? JSON.stringify({ tokens }) : tokens.map(lineOf).join('\n'));
}

export async function revokeToken(name: string, command: Command): Promise<void> {
  const { options } = optionsOf(command);
  if ((await revokeIssued(options.dataDir, (issued) => issued.name === name)) > 0) {
    console.log(`Revoked "${name}".`);
    return;
  }
  const isStanding = allTokens(options).some((token) => token.name === name);
  const remedy = isStanding ? 'Change its entry in the policy file instead.' : 'List them with tiller token list.';
  throw new TillerError('not_found', `There is no issued token ${JSON.stringify(name)}. ${remedy}`);
}

function allTokens(options: Options): Listed[] {
  const { tokens: standing = [] } = new PolicyWatch(options).policy;
  const listed = (written: WrittenGrant, from: Listed['from'], expiresAt?: number): [string, Listed] => {
    const {
      name,
      scopes = name === 'agent' ? agentScopes(options) : DEFAULT_SCOPES,
      allow,
      deny,
      profiles,
      sources,
    } = written;
    const until = expiresAt === undefined ? undefined : new Date(expiresAt).toISOString();
    return [name, { name, from, scopes, allow, deny, profiles, sources, expiresAt: until }];
  };
  const byName = new Map([
    listed({ name: 'agent' }, 'built in'),
    ...listIssued(options.dataDir).map((issued) => listed(issued, 'issued', issued.expiresAt)),
    ...standing.map((written) => listed(written, 'policy file')),
  ]);
  return [...byName.values()];
}

function lineOf({ name, from, scopes = [], allow = [], deny = [], profiles, expiresAt }: Listed): string {
  const facts = [
    `scopes: ${scopes.join(', ') || 'none'}`,
    allow.length > 0 && `allow: ${allow.join(', ')}`,
    deny.length > 0 && `deny: ${deny.join(', ')}`,
    profiles && `profiles: ${profiles.join(', ') || 'none'}`,
    expiresAt && `until ${expiresAt}`,
  ];
  return `${name} (${from})\t${facts.filter(Boolean).join('; ')}`;
}

function millisecondsOf(time: string): number {
  const [, count, unit = ''] = /^([1-9]\d{0,4}) ?([smhd])$/.exec(time.trim().toLowerCase()) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs) return Number(count) * unitMs;
  throw new TillerError('invalid_input', '--expires takes a number and a unit, such as 30m, 12h or 7d.');
}
