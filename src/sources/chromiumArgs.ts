import { TillerError } from '../protocol/errors';

export interface LaunchPlan {
  browserDir: string;
  proxyServer: string;
  headed: boolean;
  sandbox: boolean;
  keepsLogins: boolean;
  lacksSharedMemory: boolean;
  extraArgs: readonly string[];
}

/** Chromium refuses port 1, so a request to this address fails before it reaches the proxy. */
const NOWHERE = 'https://off.invalid:1';

const LAUNCHED = [
  '--remote-debugging-pipe',
  '--no-startup-window',

  // Nothing leaves but through the proxy. Loopback would bypass it by default.
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1',
];

const ALWAYS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--hide-crash-restore-bubble',

  // No rule would see these.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',

  // The browser has no errands of its own.
  '--disable-auto-reload',
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-client-side-phishing-detection',
  '--disable-component-extensions-with-background-pages',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-field-trial-config',
  '--disable-sync',
  '--metrics-recording-only',
  '--no-pings',
  // These services have no switch to turn them off. Requests that pages make keep their addresses.
  `--component-updater=url-source=${NOWHERE}`,
  `--gaia-url=${NOWHERE}`,
  `--gcm-checkin-url=${NOWHERE}`,

  // An agent works in tabs that nobody is looking at, and a restored page would keep stale state.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
  '--disable-hang-monitor',
  '--disable-back-forward-cache',
];

const HEADLESS = [
  '--headless',
  '--mute-audio',
  '--disable-infobars',
  // Chromium still draws the toolbar that nobody sees. This stills its animations, and none of a page's.
  '--animation-duration-scale=0',
];

export const DISABLED_FEATURES = [
  'BackForwardCache',

  // Background traffic.
  'AimEnabled',
  'AimServerRequestOnStartupEnabled',
  'AutofillServerCommunication',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'Translate',

  // Each of these starts a renderer that no page uses. The address bar's alone costs a second of processor time.
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'Prewarm',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

/** V8 optimises code anew for each page. A page that is read once repays that only for code that is very hot. */
const LATE_OPTIMISING = [
  '--invocation-count-for-maglev=20000',
  '--invocation-count-for-maglev-osr=5000',
  '--invocation-count-for-turbofan=50000',
  '--invocation-count-for-osr=20000',
];

export const THROWAWAY_ARGS = [
  `--js-flags=${LATE_OPTIMISING.join(' ')}`,
  // Pages load a tenth faster. Clicks then miss the frames of a tab that nobody watches, but here only a person clicks.
  '--disable-features=RenderDocument',
];

const REFUSED: { pattern: RegExp; reason: string }[] = [
  {
    pattern: /^(proxy-.*|no-proxy-server|winhttp-proxy-resolver|host-rules|host-resolver-rules)$/,
    reason: "it would lead traffic around Tiller's network rules. To use a proxy, set HTTPS_PROXY",
  },
  {
    pattern: /^(webrtc-ip-handling-policy|enable-quic|origin-to-force-quic-on)$/,
    reason: "it would let UDP around Tiller's network rules",
  },
  {
    pattern: /^(user-data-dir|profile-directory|disk-cache-dir)$/,
    reason: 'each session has a profile of its own. To keep logins, set profile',
  },
  {
    pattern: /^remote-(debugging-.*|allow-origins)$/,
    reason: "it would open the browser to other programs. Use the session's cdpUrl",
  },
  {
    pattern: /^(no-(.+-)?sandbox(-.+)?|disable-(.+-)?sandbox|single-process|no-zygote)$/,
    reason: "it would weaken Chromium's sandbox",
  },
];

/** Refuses extra arguments that would defeat a session's isolation. */
export function checkChromiumArgs(args: readonly string[]): void {
  for (const arg of args) {
    const name = /^--?([a-z\d][\w-]*)(?:=|$)/i.exec(arg)?.[1]?.toLowerCase();
    if (name === undefined) {
      const message = `chromiumArgs holds ${JSON.stringify(arg)}. Write each entry as --name or --name=value.`;
      throw new TillerError('invalid_config', message);
    }
    const reason = REFUSED.find(({ pattern }) => pattern.test(name))?.reason;
    if (reason) throw new TillerError('invalid_config', `Remove --${name} from chromiumArgs: ${reason}.`);
  }
}

export function chromiumArgs(plan: LaunchPlan): string[] {
  const loadsExtension = plan.extraArgs.some((arg) => arg.startsWith('--load-extension='));
  return mergeFeatureLists([
    ...LAUNCHED,
    ...ALWAYS,
    ...(loadsExtension ? [] : ['--disable-extensions']),
    `--user-data-dir=${plan.browserDir}`,
    `--proxy-server=${plan.proxyServer}`,
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    ...(plan.headed ? [] : HEADLESS),
    ...(plan.lacksSharedMemory ? ['--disable-dev-shm-usage'] : []),
    ...(plan.sandbox ? [] : ['--no-sandbox']),
    // Only a browser that restores its last session keeps session cookies. A throwaway one needs no keyring.
    ...(plan.keepsLogins ? ['--restore-last-session'] : ['--password-store=basic', '--use-mock-keychain']),
    ...plan.extraArgs,
  ]);
}

/** For a browser that a Grid's node starts. It must stay up when its last tab closes. */
export function gridArgs(headed: boolean, extraArgs: readonly string[]): string[] {
  return mergeFeatureLists([
    ...ALWAYS,
    '--keep-alive-for-test',
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    ...(headed ? [] : ['--headless', '--mute-audio']),
    ...extraArgs,
  ]);
}

/** Chromium reads only the last of each list. */
function mergeFeatureLists(args: string[]): string[] {
  const lists = new Map<string, string[]>();
  const others: string[] = [];
  for (const arg of args) {
    const [, name, features = ''] = /^--?((?:en|dis)able-(?:blink-)?features)(?:=(.*))?$/.exec(arg) ?? [];
    if (name === undefined) others.push(arg);
    else lists.set(name, [...(lists.get(name) ?? []), ...features.split(',').filter(Boolean)]);
  }
  return [...others, ...[...lists].map(([name, features]) => `--${name}=${[...new Set(features)].join(',')}`)];
}
