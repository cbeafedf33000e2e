import type { CdpSession } from '../../cdp/cdpSession';
import { identityOf } from './devices';
import type { Settings, Size } from './settings';

export type TargetKind = 'tab' | 'frame' | 'worker';

/** One thing that the browser can be told to pretend. Sending it with nothing set undoes it. */
export interface Override {
  readonly reads: readonly (keyof Settings)[];
  readonly targets: readonly TargetKind[];
  send(cdp: CdpSession, settings: Settings): Promise<unknown>;
}

const EVERYWHERE = ['tab', 'frame', 'worker'] as const;
const DOCUMENTS = ['tab', 'frame'] as const;
const TOUCH_POINTS = 5;

export function sendMetrics(cdp: CdpSession, viewport: Size | undefined, settings: Settings): Promise<unknown> {
  if (!viewport) return cdp.send('Emulation.clearDeviceMetricsOverride');
  const { device } = settings;
  if (!device) {
    return cdp.send('Emulation.setDeviceMetricsOverride', { ...viewport, deviceScaleFactor: 0, mobile: false });
  }
  const screen = settings.viewport ?? device.screen ?? viewport;
  const isTurned = device.isMobile && viewport.width > viewport.height;
  return cdp.send('Emulation.setDeviceMetricsOverride', {
    ...viewport,
    deviceScaleFactor: device.deviceScaleFactor,
    mobile: device.isMobile,
    screenWidth: screen.width,
    screenHeight: screen.height,
    screenOrientation: {
      type: viewport.width > viewport.height ? 'landscapePrimary' : 'portraitPrimary',
      angle: isTurned ? 90 : 0,
    },
  });
}

/** Those that change what a request looks like, or whether it gets out. */
export const REQUEST_OVERRIDES: readonly Override[] = [
  {
    reads: ['device', 'locale'],
    targets: EVERYWHERE,
    send: (cdp, { device, locale }) =>
      cdp.send('Network.setUserAgentOverride', {
        ...(device ? identityOf(device) : { userAgent: '' }),
        acceptLanguage: locale,
      }),
  },
  {
    reads: ['offline'],
    targets: EVERYWHERE,
    send: (cdp, { offline = false }) =>
      cdp.send('Network.emulateNetworkConditions', {
        offline,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput: -1,
      }),
  },
];

export const OVERRIDES: readonly Override[] = [
  ...REQUEST_OVERRIDES,
  {
    reads: ['device'],
    targets: DOCUMENTS,
    send: (cdp, { device }) =>
      cdp.send('Emulation.setTouchEmulationEnabled', {
        enabled: device?.hasTouch ?? false,
        maxTouchPoints: TOUCH_POINTS,
      }),
  },
  {
    reads: ['locale'],
    targets: DOCUMENTS,
    send: (cdp, { locale }) => cdp.send('Emulation.setLocaleOverride', { locale }),
  },
  {
    reads: ['timezone'],
    targets: DOCUMENTS,
    send: (cdp, { timezone = '' }) => cdp.send('Emulation.setTimezoneOverride', { timezoneId: timezone }),
  },
  {
    reads: ['media', 'colorScheme', 'reducedMotion'],
    targets: DOCUMENTS,
    send(cdp, { media = '', colorScheme = '', reducedMotion }) {
      const motion = reducedMotion ? 'reduce' : 'no-preference';
      const features = [
        { name: 'prefers-color-scheme', value: colorScheme },
        { name: 'prefers-reduced-motion', value: reducedMotion === undefined ? '' : motion },
      ];
      return cdp.send('Emulation.setEmulatedMedia', { media, features });
    },
  },
  {
    reads: ['access'],
    targets: EVERYWHERE,
    send(cdp, { access }) {
      // Only requests to these origins are paused, so no other gets slower.
      const patterns = [...(access?.keys() ?? [])].map((origin) => ({ urlPattern: `${origin}/*` }));
      if (patterns.length === 0) return cdp.send('Fetch.disable');
      return cdp.send('Fetch.enable', { patterns, handleAuthRequests: true });
    },
  },
];
