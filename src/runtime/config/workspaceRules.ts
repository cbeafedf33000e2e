import { isDeepStrictEqual } from 'node:util';
import { isListed, parseHostEntry } from '../../policy/hostList';
import { OCR_OCCASIONS, type Options } from '../../protocol/options';
import { isUnset, parseLayer, unknownKeyMessage, type Layer } from './layer';
import { findOption, OPTION_CATALOG } from './optionCatalog';

type Narrowers = { [Key in keyof Options]?: (wanted: Options[Key], allowed: Options[Key]) => Options[Key] };

function isCovered(entry: string, allowed: string[]): boolean {
  // No entry names port 0, so an entry for every port is covered only by another such.
  const { host, port = 0 } = parseHostEntry(entry);
  return isListed(allowed.map(parseHostEntry), { host, port });
}

/** The options that a workspace may only narrow. Each rule gives as much of what is wanted as is already allowed. */
const NARROWERS = {
  allowPrivateNetwork: (wanted, allowed) => wanted && allowed,
  allowedHosts: (wanted, allowed) => wanted.filter((entry) => isCovered(entry, allowed)),
  maxSessions: (wanted, allowed) => Math.min(wanted, allowed),
  redact: (wanted, allowed) => wanted || allowed,
  redactEmails: (wanted, allowed) => wanted || allowed,
  redactOcr: (wanted, allowed) => (OCR_OCCASIONS.indexOf(wanted) > OCR_OCCASIONS.indexOf(allowed) ? wanted : allowed),
} satisfies Narrowers;

const KEYS = OPTION_CATALOG.map(({ key }) => key);

/**
 * The viewport, the budget and the timeouts. A workspace may give them any value.
 * @public The generated reference reads it.
 */
export const WORKSPACE_FREE_KEYS: ReadonlySet<string> = new Set([
  'viewport',
  'maxChars',
  ...KEYS.filter((key) => key.endsWith('TimeoutMs')),
]);

/** All that a workspace may set or narrow. A cloned repository or an agent can write there, so the rest is ignored. */
export const WORKSPACE_SAFE_KEYS: ReadonlySet<string> = new Set([...WORKSPACE_FREE_KEYS, ...Object.keys(NARROWERS)]);

/** Where warnings go, and the user's own file, which they name as the right place. */
export interface WorkspaceContext {
  readonly userFile: string;
  readonly warn: (message: string) => void;
}

/** What a workspace asks for, less all that it may not ask for. */
export interface WorkspaceRequest {
  readonly free: Partial<Options>;
  /** The policy options, cut down to what `allowed` already allows. */
  narrow(allowed: Options): Partial<Options>;
}

function narrowOne<Key extends keyof Options>(
  key: Key,
  wanted: Options[Key],
  allowed: Options,
  narrowers: Narrowers,
): Options[Key] {
  return narrowers[key]?.(wanted, allowed[key]) ?? allowed[key];
}

export function readWorkspaceLayer(layer: Layer, { userFile, warn }: WorkspaceContext): WorkspaceRequest {
  const rightPlace = (key: string): string =>
    `Set it in ${userFile}, in the editor's user settings or with ${findOption(key)?.flag ?? key}.`;
  const free: Record<string, unknown> = {};
  const policy: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(layer.values)) {
    if (WORKSPACE_FREE_KEYS.has(key)) free[key] = value;
    else if (WORKSPACE_SAFE_KEYS.has(key)) policy[key] = value;
    else if (!findOption(key)) warn(unknownKeyMessage(layer, key));
    else if (!isUnset(value)) warn(`${layer.nameOf(key)} is ignored: a workspace may not set it. ${rightPlace(key)}`);
  }
  const wanted = parseLayer({ ...layer, values: policy });

  return {
    free: parseLayer({ ...layer, values: free }),
    narrow(allowed) {
      const narrowed: Record<string, unknown> = {};
      for (const key of KEYS) {
        const value = wanted[key];
        if (value === undefined) continue;
        narrowed[key] = narrowOne(key, value, allowed, NARROWERS);
        if (!isDeepStrictEqual(narrowed[key], value)) {
          warn(`${layer.nameOf(key)} asks for more than you allow, and the excess is ignored. ${rightPlace(key)}`);
        }
      }
      return narrowed;
    },
  };
}
