import * as z from 'zod';
import { MAX_LISTED_DOMAINS, parseDomain } from '../policy/domainRules';
import { scopeNamed, SCOPES } from '../policy/scopes';
import { messageOf, TillerError } from '../protocol/errors';
import { describeIssues } from './describeIssues';
import { readSettingsFile } from './readSettingsFile';

const VERSION = 1;
export const SOURCES = ['launched', 'attached', 'bridged', 'grid'] as const;
export type SourceName = (typeof SOURCES)[number];

/** An unknown key is refused, because a misspelt "deny" would deny nothing. */
function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? `"${issue.keys.join('", "')}" is not one of ${known}` : undefined,
  });
}

const listOf = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item, 'expected a list, in square brackets').max(MAX_LISTED_DOMAINS).optional();

const word = z
  .string({ error: ({ input }) => (input === undefined ? 'it is missing' : 'expected text in quotes') })
  .trim()
  .normalize()
  .min(1, { error: 'it is empty', abort: true });
const domain = word.superRefine((entry, context) => {
  try {
    parseDomain(entry);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});
const lists = { allow: listOf(domain), deny: listOf(domain) };
const places = { profiles: listOf(word), sources: listOf(word.toLowerCase().pipe(z.enum([...SOURCES, '*']))) };

/** What a token may be and do, wherever it is written. */
export const grantSchema = section({
  name: word
    .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._@-]{0,59}$/u, 'a name is up to 60 letters, digits, spaces and . _ @ -')
    .refine((name) => name !== 'owner', '"owner" is your own token, which has no limits. Choose another name'),
  token: word.regex(/^[!-~]*$/, 'a token is ASCII letters, digits or punctuation, with no spaces').optional(),
  scopes: listOf(word.transform(scopeNamed).pipe(z.enum(SCOPES, `expected one of ${SCOPES.join(', ')}`))),
  ...lists,
  ...places,
});

const policySchema = section({
  version: z.literal([VERSION, String(VERSION)], 'this Tiller reads version 1. Update Tiller').optional(),
  ...lists,
  tokens: listOf(grantSchema),
  workspaces: listOf(section({ path: word, ...places })),
}).superRefine(({ tokens = [] }, context) => {
  for (const [index, { name, token }] of tokens.entries()) {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: ['tokens', index, key], message });
    const earlier = tokens.slice(0, index);
    if (earlier.some((other) => other.name === name)) refuse('name', 'another token has this name');
    if (token === undefined && name !== 'agent') refuse('token', 'it is missing');
    if (token !== undefined && earlier.some((other) => other.token === token)) refuse('token', 'it is used twice');
  }
});

export type Policy = z.output<typeof policySchema>;

/** Throws `invalid_config`, naming the place and never a token. */
export function readPolicyFile(path: string): Policy {
  const values = readSettingsFile(path, 'policy file');
  // An editor may empty a file before it writes it, and that must not lift the rules.
  if (Object.keys(values).length === 0) {
    throw new TillerError('invalid_config', `The policy file ${path} is empty. For no rules, give it "version" 1.`);
  }
  const { data, error } = policySchema.safeParse(values);
  if (data) return data;
  throw new TillerError('invalid_config', `The policy file ${path} is not valid. ${describeIssues(error)}.`);
}
