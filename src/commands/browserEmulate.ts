import * as z from 'zod';
import { nextFrames } from '../browser/actions/locate';
import { findDevice } from '../browser/emulation/devices';
import type { Grants } from '../browser/emulation/grants';
import type { Settings } from '../browser/emulation/settings';
import type { Tab } from '../browser/tab';
import { ignoreDialogOpen, type Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { addressedUrl } from './addressedUrl';
import { defineTabCommand, type Reply } from './command';
import { emulationReply } from './emulate/emulationReply';
import { parseCredentials, parseLocale, parsePosition, parseTimezone, parseViewport } from './emulate/parseSettings';
import { recordEmulation } from './emulate/recordEmulation';
import { headerLinesInput, parseHeaders } from './headerInput';
import { emulationOutput } from './outputs/stateOutputs';

const MAX_ORIGINS = 100;
const MAX_PERMISSIONS = 50;
const word = z.string().trim().max(100);

const input = {
  device: word.optional().describe('e.g. iPhone 15'),
  viewport: word.optional().describe('WxH'),
  locale: word.optional(),
  timezone: word.optional(),
  geolocation: word.optional().describe('lat,lon'),
  offline: z.boolean().optional(),
  media: z.enum(['screen', 'print']).optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
  reducedMotion: z.boolean().optional(),
  permissions: z.array(word).max(MAX_PERMISSIONS).optional(),
  headers: headerLinesInput,
  credentials: z.string().max(4000).optional().describe('user:password'),
  origin: z.string().optional(),
  reset: z.boolean().optional(),
};
export type EmulateInput = z.output<z.ZodObject<typeof input>>;

export const browserEmulate = defineTabCommand({
  name: 'browser_emulate',
  title: 'Emulate a device or a setting',
  description:
    "Set the tab's environment until reset; no reload. permissions, headers and credentials bind to origin (default: the page's).",
  effect: 'write',
  input,
  output: emulationOutput,
  scope: ({ permissions, headers, credentials }) =>
    (permissions ?? headers ?? credentials) === undefined ? 'read' : 'act',
  async run({ turn }, given) {
    const startedAt = Date.now();
    const reply = await emulate(turn, given);
    recordEmulation(turn.tab, given, startedAt);
    return reply;
  },
});

export async function emulate(turn: Turn, given: EmulateInput): Promise<Reply> {
  const { tab } = turn;
  const { emulation, session } = tab;
  if (given.origin !== undefined && (given.permissions ?? given.headers ?? given.credentials) === undefined) {
    throw new TillerError('invalid_input', 'origin goes with permissions, headers or credentials. Give one of them.');
  }
  const before = { settings: emulation.settings, grants: session.grants.state };
  const settings = await nextSettings(tab, given);
  const grants = nextGrants(tab, given);
  await turn.run(() => session.grants.change(session.root, grants));
  await turn
    .run(() => emulation.change(settings))
    .catch(async (error: unknown) => {
      if (emulation.settings === before.settings) await session.grants.change(session.root, before.grants);
      throw error;
    });
  // The page hears of a new size or medium with its next frame.
  await nextFrames(turn).catch(ignoreDialogOpen);
  const isNewClient = settings.device !== before.settings.device || settings.locale !== before.settings.locale;
  const mayBeStale = isNewClient && tab.url !== 'about:blank';
  return emulationReply(tab, mayBeStale ? ['The page was not reloaded. Reload it if it looks only at load.'] : []);
}

/** A setting that is not given stays as it is, and an empty one is cleared. */
function updated<Value>(
  text: string | undefined,
  old: Value | undefined,
  parse: (text: string) => Value,
): Value | undefined {
  if (text === undefined) return old;
  return text === '' ? undefined : parse(text);
}

async function nextSettings(tab: Tab, given: EmulateInput): Promise<Settings> {
  const old = given.reset ? {} : tab.emulation.settings;
  return {
    device: given.device ? await findDevice(given.device) : given.device === '' ? undefined : old.device,
    viewport: updated(given.viewport, given.device ? undefined : old.viewport, parseViewport),
    locale: updated(given.locale, old.locale, parseLocale),
    timezone: updated(given.timezone, old.timezone, parseTimezone),
    offline: given.offline === false ? undefined : (given.offline ?? old.offline),
    media: given.media ?? old.media,
    colorScheme: given.colorScheme ?? old.colorScheme,
    reducedMotion: given.reducedMotion ?? old.reducedMotion,
    access: nextAccess(tab, given, old.access),
  };
}

function nextAccess(tab: Tab, given: EmulateInput, old: Settings['access']): Settings['access'] {
  if (given.headers === undefined && given.credentials === undefined) return old;
  const { origin } = addressedUrl(tab, given.origin, 'origin');
  const headers = given.headers ? parseHeaders(given.headers) : old?.get(origin)?.headers;
  const credentials = updated(given.credentials, old?.get(origin)?.credentials, parseCredentials);
  const isEmpty = !credentials && Object.keys(headers ?? {}).length === 0;
  return withOrigin(old, origin, isEmpty ? undefined : { headers, credentials });
}

function nextGrants(tab: Tab, given: EmulateInput): Grants['state'] {
  const old = given.reset ? undefined : tab.session.grants.state;
  const position = updated(given.geolocation, old?.position, parsePosition);
  if (!given.permissions) return { position, permissions: old?.permissions ?? new Map() };
  const { origin } = addressedUrl(tab, given.origin, 'origin');
  const names = given.permissions.length > 0 ? given.permissions : undefined;
  return { position, permissions: withOrigin(old?.permissions, origin, names) };
}

function withOrigin<Value>(
  old: ReadonlyMap<string, Value> | undefined,
  origin: string,
  value: Value | undefined,
): ReadonlyMap<string, Value> {
  const next = new Map(old);
  if (value === undefined) next.delete(origin);
  else next.set(origin, value);
  if (next.size <= MAX_ORIGINS) return next;
  throw new TillerError('limit_reached', `At most ${MAX_ORIGINS} origins can have settings. Pass reset first.`);
}
