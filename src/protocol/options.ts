import * as z from 'zod';
import { SEEDED_COOKIE, SEEDED_HEADER } from './proxy';

export const MIN_CHARS_LIMIT = 200;
export const MAX_CHARS_LIMIT = 2_000_000;

export const SEARCH_PROVIDERS = ['searxng', 'bing', 'duckduckgo', 'google'] as const;
export type ProviderName = (typeof SEARCH_PROVIDERS)[number];

const isWebUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.parse(text) !== null;

/** An origin alone, with TLS unless it is this machine's. */
const isPublicUrl = (text: string): boolean =>
  /^(https:\/\/[^/\\?#@\s]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)\/?$/i.test(text) && URL.parse(text) !== null;

const isRemote = (text: string): boolean => text === 'discovered' || text.startsWith('tiller-pair:') || isWebUrl(text);

function isProviderEntry(entry: string): boolean {
  const address = /^(?:bing|duckduckgo|google)=(.*)$/.exec(entry)?.[1];
  return address === undefined ? SEARCH_PROVIDERS.some((name) => name === entry) : isWebUrl(address);
}

const DAY_MS = 86_400_000;
const milliseconds = (fallback: number): z.ZodDefault<z.ZodNumber> => z.int().min(0).max(DAY_MS).default(fallback);

/** Each takes in those before it. */
export const OCR_OCCASIONS = ['onRequest', 'signedIn', 'always'] as const;

/** The one source of every config key, variable, flag and editor setting. */
export const optionsSchema = z.object({
  executablePath: z.string().optional().describe('The Chrome, Chromium or Edge to launch. Found by itself if not set.'),
  allowRoot: z.boolean().default(false).describe("Run as root, which turns Chromium's sandbox off."),
  dataDir: z.string().optional().describe('Where tokens, profiles and session files are kept.'),
  host: z.string().default('127.0.0.1').describe('The address to listen on. Beyond loopback needs a chosen token.'),
  port: z.int().min(0).max(65_535).optional().describe('0 picks a free port. If not set: 3210, or else a free one.'),
  token: z.string().optional().describe("The owner's token. Generated and stored if not set."),
  tokenFile: z.string().optional().describe("A file that holds the owner's token."),
  oauth: z.boolean().default(false).describe('Let MCP clients ask for access by OAuth, on a page that you answer.'),
  publicUrl: z
    .string()
    .refine(isPublicUrl, 'expected an https URL with no path, such as https://tiller.example.com')
    .optional()
    .describe('The https address at which a tunnel or a reverse proxy offers this port.'),
  tailscale: z.boolean().default(false).describe("Listen on this machine's tailnet address, and on no other."),
  tailscalePublish: z
    .enum(['off', 'serve', 'funnel'])
    .default('off')
    .describe('With tailscale: offer the port over https, to the tailnet (serve) or to the internet (funnel).'),
  tailscaleUsers: z
    .array(z.string())
    .default([])
    .describe("With tailscale: the logins that need no token, and have the agent's rights. Never with funnel."),
  relayUrl: z
    .string()
    .refine(
      (text) => /^wss?:\/\/[^\s?#@]+$/.test(text) && URL.parse(text) !== null,
      'expected a URL such as wss://relay.example.com',
    )
    .optional()
    .describe('A relay at which to wait for paired agents.'),
  remote: z
    .string()
    .refine(isRemote, 'expected an http or https URL, "discovered", or a pairing string')
    .optional()
    .describe('For commands: use the runtime at this URL, the one last "discovered", or that of a pairing string.'),
  remoteToken: z.string().optional().describe('The token for a remote runtime that has a URL.'),
  allowPrivateNetwork: z.boolean().default(false).describe('Let pages reach loopback and private addresses.'),
  allowedHosts: z.array(z.string()).default([]).describe('Private hosts that pages may reach, as host or host:port.'),
  allowDomains: z.array(z.string()).default([]).describe('If given, the only domains that any browser may reach.'),
  denyDomains: z.array(z.string()).default([]).describe('Domains that no browser may reach. Subdomains count.'),
  policyFile: z.string().optional().describe('A JSON or TOML file of tokens, with their scopes and domains.'),
  approveInClient: z
    .boolean()
    .default(false)
    .describe("Also ask for approvals in the agent's MCP client. Set it only if that client shows its forms to you."),
  headed: z.boolean().default(false).describe("Show the browser's own window."),
  profile: z.string().optional().describe('The named profile for default sessions. It keeps logins.'),
  attach: z
    .string()
    .optional()
    .describe('Work in your own running browser: auto, a port, an http or ws address, or a DevToolsActivePort path.'),
  bridge: z.boolean().default(false).describe("Work in your own browser, through Tiller's extension."),
  followFocus: z.boolean().default(false).describe('In your own browser, let agents use the tab that you are in.'),
  tabLeaseMs: z
    .int()
    .min(100)
    .max(DAY_MS)
    .default(1_800_000)
    .describe('In your own browser, how long an unused tab stays leased to its agent.'),
  allowExecute: z
    .boolean()
    .default(false)
    .describe('Offer browser_execute, whose Playwright code has all your rights on this machine.'),
  gridUrl: z
    .string()
    .refine(isWebUrl, 'expected a URL such as http://grid.example.com:4444')
    .optional()
    .describe('A Selenium Grid from which sessions get their browsers.'),
  gridSpread: z.int().min(1).max(4).default(4).describe("How many of a Grid's browsers one crawl or research may use."),
  proxy: z.boolean().default(false).describe('Serve as an HTTP proxy too, whose requests are made in tabs.'),
  proxyHttps: z
    .boolean()
    .default(true)
    .describe("End the proxy's HTTPS at a local authority. Off, CONNECT is refused."),
  proxyHeaders: z
    .array(z.string().regex(SEEDED_HEADER, 'expected a host and a header, such as "example.com X-Team: blue"'))
    .default([])
    .describe("Headers for the proxy's tabs, each as HOST Name: value."),
  proxyCookies: z
    .array(z.string().regex(SEEDED_COOKIE, 'expected a host and a cookie, such as "example.com theme=dark"'))
    .default([])
    .describe("Cookies for the proxy's sessions, each as HOST name=value."),
  proxyTabIdleMs: z
    .int()
    .min(100)
    .max(DAY_MS)
    .default(300_000)
    .describe('A tab of the proxy closes after this long without use.'),
  chromiumArgs: z.array(z.string()).default([]).describe('Extra arguments for Chromium.'),
  pageTools: z.boolean().default(false).describe('Let agents list and call the tools that pages offer by WebMCP.'),
  redact: z
    .boolean()
    .default(true)
    .describe('Mask card numbers, tokens and passwords in what agents and programs get.'),
  redactEmails: z.boolean().default(false).describe('Mask e-mail addresses too.'),
  redactOcr: z
    .enum(OCR_OCCASIONS)
    .default('signedIn')
    .describe('When screenshots are also read by OCR, to mask what canvases and images show.'),
  challengeAutoSolve: z
    .boolean()
    .default(false)
    .describe('Wait out a bot check that clears by itself, and hand any other to you. Nothing is solved or clicked.'),
  searchProviders: z
    .array(
      z
        .string()
        .refine(isProviderEntry, 'expected searxng, bing, duckduckgo or google, the last three also as name=URL'),
    )
    .default([...SEARCH_PROVIDERS])
    .describe('Who is asked to search, in order. name=URL gives bing, duckduckgo or google another address.'),
  searxngUrl: z
    .string()
    .refine(isWebUrl, 'expected a URL such as http://localhost:8888')
    .optional()
    .describe('Your SearXNG instance. It may be a private address, which stays closed to pages.'),
  tools: z.enum(['all', 'core']).default('all').describe('Which tools MCP lists. The others stay callable.'),
  viewport: z
    .string()
    .regex(/^[1-9]\d{1,3}x[1-9]\d{1,3}$/, 'expected WIDTHxHEIGHT, such as 1280x720')
    .default('1280x720')
    .describe('The size of new tabs, as WIDTHxHEIGHT.'),
  dashboard: z.boolean().default(true).describe("Serve /dashboard. The editor's panel works without it."),
  pictureQuality: z.int().min(10).max(100).default(80).describe("The live picture's JPEG quality, from 10 to 100."),
  metrics: z
    .boolean()
    .default(false)
    .describe('Serve counts and times of calls at /metrics. Nothing is sent anywhere.'),
  usageLedger: z
    .boolean()
    .default(true)
    .describe('Keep the name, time and outcome of each call for tiller usage. Nothing is sent anywhere.'),
  spareBrowser: z.boolean().default(true).describe('After a quick action, keep a fresh browser ready for the next.'),
  maxSessions: z.int().min(1).max(1000).default(8).describe('How many sessions may be open at once.'),
  maxChars: z
    .int()
    .min(MIN_CHARS_LIMIT)
    .max(MAX_CHARS_LIMIT)
    .default(12_000)
    .describe('The default size of a reply, in characters.'),
  idleTimeoutMs: milliseconds(1_800_000).describe('A session closes after this long without use. 0 means never.'),
  handBackAfterMs: milliseconds(120_000).describe(
    'A tab that you took over goes back to its agent once no view has shown it for this long.',
  ),
  callTimeoutMs: z.int().min(100).max(DAY_MS).default(50_000).describe('The longest that any call may take.'),
  approvalTimeoutMs: milliseconds(45_000).describe('How long a step waits for your approval, within callTimeoutMs.'),
  navigationTimeoutMs: z.int().min(100).max(DAY_MS).default(30_000).describe('The longest wait for a page to answer.'),
  settleTimeoutMs: milliseconds(2000).describe('The longest wait for what an action or a page load set off.'),
  waitTimeoutMs: milliseconds(10_000).describe('How long a wait step waits by default.'),
  scriptTimeoutMs: z
    .int()
    .min(100)
    .max(DAY_MS)
    .default(10_000)
    .describe("How long an evaluated script may take by default, and a page's own may run without a pause."),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info').describe('The least level logged.'),
  logFormat: z.enum(['text', 'json']).default('text').describe('The form of log lines on standard error.'),
});

/** Options once every layer is merged. Paths are absolute. */
export type Options = z.output<typeof optionsSchema> & { dataDir: string };
