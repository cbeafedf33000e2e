import type { Tab } from '../../browser/tab';
import type { Reply } from '../command';

/** All that is in force. It names headers and users, but gives no value and no password. */
export function emulationReply({ id, emulation, session }: Tab, remarks: string[]): Reply {
  const { viewport, settings } = emulation;
  const { device, locale, timezone, offline, media, colorScheme, reducedMotion, access = [] } = settings;
  const { position, permissions } = session.grants.state;
  const simple = {
    device: device?.name,
    viewport: viewport ? `${viewport.width}x${viewport.height}` : "the window's",
    locale,
    timezone,
    offline,
    media,
    colorScheme,
    reducedMotion,
    geolocation: position && `${position.latitude},${position.longitude}`,
  };
  const origins = [...access].map(([origin, { headers = {}, credentials }]) => ({
    origin,
    headers: Object.keys(headers),
    user: credentials?.username,
  }));
  const inForce = Object.entries(simple).flatMap(([name, value]) => (value === undefined ? [] : `${name} ${value}`));
  const lines = [
    `Tab ${id}: ${inForce.join(', ')}.`,
    ...origins.map(({ origin, headers, user }) => {
      const sent = [...headers, ...(user === undefined ? [] : [`the credentials of ${JSON.stringify(user)}`])];
      return `Sent to ${origin} only: ${sent.join(', ')}.`;
    }),
    ...[...permissions].map(([origin, names]) => `Granted to ${origin}: ${names.join(', ')}.`),
    ...remarks,
  ];
  const data = { ...simple, viewport, origins, permissions: Object.fromEntries(permissions) };
  return { text: lines.join('\n'), data: { session: session.id, tab: id, ...data } };
}
