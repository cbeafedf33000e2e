import type { Position } from '../../browser/emulation/grants';
import type { Credentials, Size } from '../../browser/emulation/settings';
import { TillerError } from '../../protocol/errors';

const MAX_SIDE = 10_000;
const DEFAULT_ACCURACY_METRES = 10;

export function parseViewport(text: string): Size {
  const [, width = 0, height = 0] = (/^(\d+)\s*[x×]\s*(\d+)$/i.exec(text) ?? []).map(Number);
  if ([width, height].every((side) => side >= 1 && side <= MAX_SIDE)) return { width, height };
  throw new TillerError('invalid_input', `viewport is WIDTHxHEIGHT, such as 390x844, each up to ${MAX_SIDE}.`);
}

export function parseLocale(text: string): string {
  const canonical = (): string => new Intl.Locale(text.replaceAll('_', '-')).toString();
  return unlessOutOfRange(canonical, 'locale is a language tag, such as de-DE.');
}

export function parseTimezone(text: string): string {
  const known = (): string => new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
  const resolved = unlessOutOfRange(known, 'timezone is an IANA name, such as Europe/Berlin.');
  // Intl mends the case, but it also swaps some names for older ones.
  return resolved.toLowerCase() === text.toLowerCase() ? resolved : text;
}

export function parsePosition(text: string): Position {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  const [latitude = NaN, longitude = NaN, accuracy = DEFAULT_ACCURACY_METRES] = numbers;
  const isOnEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  if (isOnEarth && accuracy >= 0 && accuracy < Infinity && numbers.length <= 3) {
    return { latitude, longitude, accuracy };
  }
  throw new TillerError('invalid_input', 'geolocation is latitude,longitude in degrees, such as 48.86,2.35.');
}

export function parseCredentials(text: string): Credentials {
  const colon = text.indexOf(':');
  if (colon < 0) throw new TillerError('invalid_input', 'credentials is user:password.');
  return { username: text.slice(0, colon), password: text.slice(colon + 1) };
}

function unlessOutOfRange(read: () => string, message: string): string {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new TillerError('invalid_input', message, { cause: error });
  }
}
