import type { Protocol } from 'devtools-protocol';
import { distance } from 'fastest-levenshtein';
import { TillerError } from '../../protocol/errors';
import type { Device } from './settings';

const SUGGESTIONS = 5;

const PLATFORMS = [
  { pattern: /Android ?([\d.]*)/, hint: 'Android', navigator: 'Linux armv81' },
  { pattern: /iPhone/, hint: 'iOS', navigator: 'iPhone' },
  { pattern: /iPad/, hint: 'iOS', navigator: 'iPad' },
  { pattern: /Windows NT ([\d.]+)/, hint: 'Windows', navigator: 'Win32' },
  { pattern: /Macintosh/, hint: 'macOS', navigator: 'MacIntel' },
];

/** One of Playwright's device descriptors. Case, spaces and hyphens in the name do not matter. */
export async function findDevice(given: string): Promise<Device> {
  const { devices } = await import('playwright-core');
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const all = Object.entries(devices).map(([name, descriptor]) => ({ name, ...descriptor }));
  const found = all.find(({ name }) => plain(name) === plain(given));
  if (found) return found;
  const nearest = all
    .map(({ name }) => ({ name, gap: distance(plain(name), plain(given)) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
  throw new TillerError(
    'invalid_input',
    `There is no device ${JSON.stringify(given)}. Nearest: ${nearest.join(', ')}.`,
  );
}

/** The user agent, with the platform and the client hints that agree with it. Only Chrome sends hints. */
export function identityOf({ userAgent, isMobile }: Device): Protocol.Emulation.SetUserAgentOverrideRequest {
  const platform = PLATFORMS.find(({ pattern }) => pattern.test(userAgent));
  const hints = {
    platform: platform?.hint ?? 'Linux',
    platformVersion: platform?.pattern.exec(userAgent)?.[1] ?? '',
    architecture: isMobile ? '' : 'x86',
    model: '',
    mobile: userAgent.includes('Mobile'),
  };
  const userAgentMetadata = userAgent.includes('Chrome/') ? hints : undefined;
  return { userAgent, platform: platform?.navigator, userAgentMetadata };
}
