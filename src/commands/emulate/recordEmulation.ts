import type { Tab } from '../../browser/tab';
import { recordOf } from '../../recording/sessionRecord';
import { addressedUrl } from '../addressedUrl';
import type { EmulateInput } from '../browserEmulate';
import { parseHeaders } from '../headerInput';
import { parseCredentials } from './parseSettings';

/** For settings that have just been applied, and so are known to be valid. */
export function recordEmulation(tab: Tab, given: EmulateInput, startedAt: number): void {
  const { device, viewport, locale, timezone, geolocation, offline, media, colorScheme, reducedMotion } = given;
  const { permissions, reset } = given;
  const headers =
    given.headers && Object.entries(parseHeaders(given.headers)).map(([name, value]) => ({ name, value }));
  const credentials = given.credentials && parseCredentials(given.credentials);
  const isForOrigin = (permissions ?? headers ?? credentials) !== undefined;
  const settings = {
    // The name as Playwright spells it.
    device: device && tab.emulation.settings.device?.name,
    viewport,
    locale,
    timezone,
    geolocation,
    offline,
    media,
    colorScheme,
    reducedMotion,
    permissions,
    reset,
    headers,
    credentials,
    origin: isForOrigin ? addressedUrl(tab, given.origin, 'origin').origin : undefined,
  };
  // With nothing given, the tool only tells the settings.
  if (Object.values(settings).every((value) => value === undefined)) return;
  const record = recordOf(tab.session);
  const entry = record.begin(tab, { action: 'emulate', settings });
  entry.startedAt = startedAt;
  record.end(tab, entry);
  if (credentials) record.keepSecret({ label: 'password', value: credentials.password, isPersons: false });
  for (const { name, value } of headers ?? []) record.keepSecret({ label: name, value, isPersons: false });
}
