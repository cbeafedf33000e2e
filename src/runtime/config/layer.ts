import { closest } from 'fastest-levenshtein';
import type * as z from 'zod';
import { parseDomain } from '../../policy/domainRules';
import { parseHostEntry } from '../../policy/hostList';
import { messageOf, TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { checkChromiumArgs } from '../../sources/chromiumArgs';
import { scrubSecrets } from '../logger';
import { findOption, OPTION_CATALOG, type OptionInfo } from './optionCatalog';
import { resolveTypedPath, valueFromText } from './optionText';

/** Options from one place, as they were written. */
export interface Layer {
  readonly values: Record<string, unknown>;
  /** What relative paths start from. */
  readonly baseDir: string;
  /** Names a key and its place for a message, such as `"port" in /etc/tiller.toml`. */
  readonly nameOf: (key: string) => string;
}

function nearestKey(key: string): string {
  const keysByLowerCase = new Map(OPTION_CATALOG.map((option) => [option.key.toLowerCase(), option.key]));
  return keysByLowerCase.get(closest(key.toLowerCase(), [...keysByLowerCase.keys()])) ?? key;
}

export function unknownKeyMessage(layer: Layer, key: string): string {
  return `${layer.nameOf(key)} is not an option. Did you mean "${nearestKey(key)}"?`;
}

/** Says what is expected, and never what was given: the value could be a token. */
function expectation(issue: z.core.$ZodIssue, option: OptionInfo): string {
  if (issue.code === 'too_small') return `expected ${String(issue.minimum)} or more`;
  if (issue.code === 'too_big') return `expected ${String(issue.maximum)} or less`;
  if (option.kind === 'choice') return `expected one of ${option.choices.join(', ')}`;
  if (issue.code !== 'invalid_type') return issue.message;
  if (option.kind === 'boolean') return 'expected true or false';
  if (option.kind === 'number') return 'expected a whole number, in digits alone';
  return option.kind === 'list' ? 'expected a list of texts in quotes' : 'expected text in quotes';
}

function parseValue(layer: Layer, option: OptionInfo, written: unknown): unknown {
  const result = option.schema.safeParse(typeof written === 'string' ? valueFromText(option, written) : written);
  if (!result.success) {
    const expectations = new Set(result.error.issues.map((issue) => expectation(issue, option)));
    throw new TillerError(
      'invalid_config',
      `${layer.nameOf(option.key)} is not valid: ${[...expectations].join('; ')}.`,
    );
  }
  const value = result.data;
  return option.kind === 'path' && typeof value === 'string' ? resolveTypedPath(value, layer.baseDir) : value;
}

/** Null and blank text are how a setting or a variable is left unset. */
export function isUnset(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** Applies the rules that a schema cannot hold now, while the source is known, and not at the first session. */
function checkMeaning(layer: Layer, options: Partial<Options>): void {
  const { allowedHosts, allowDomains, denyDomains, chromiumArgs, proxyHeaders, proxyCookies } = options;
  const checkHosts = (seeds: string[] = []): unknown => seeds.map((seed) => parseHostEntry(seed.replace(/\s.*/s, '')));
  const checks = {
    allowedHosts: () => allowedHosts?.map(parseHostEntry),
    allowDomains: () => allowDomains?.map((entry) => parseDomain(entry)),
    denyDomains: () => denyDomains?.map((entry) => parseDomain(entry)),
    proxyHeaders: () => checkHosts(proxyHeaders),
    proxyCookies: () => checkHosts(proxyCookies),
    chromiumArgs: () => chromiumArgs && checkChromiumArgs(chromiumArgs),
  };
  for (const [key, check] of Object.entries(checks)) {
    try {
      check();
    } catch (error) {
      throw new TillerError('invalid_config', `${layer.nameOf(key)}: ${scrubSecrets(messageOf(error))}`);
    }
  }
}

/** Checks a layer, and returns only the options that it sets. */
export function parseLayer(layer: Layer): Partial<Options> {
  const parsed: Record<string, unknown> = {};
  for (const [key, written] of Object.entries(layer.values)) {
    const option = findOption(key);
    if (!option) throw new TillerError('invalid_config', unknownKeyMessage(layer, key));
    if (!isUnset(written)) parsed[key] = parseValue(layer, option, written);
  }
  checkMeaning(layer, parsed);
  return parsed;
}
