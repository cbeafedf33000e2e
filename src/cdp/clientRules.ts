import * as z from 'zod';
import { TillerError } from '../protocol/errors';

export type RawParams = Record<string, unknown>;

/** What the site grants keep from a client. */
export interface ClientSites {
  /** Throws if the call may not be made, on this target or on none. */
  admit(method: string, params: RawParams, targetId: string | undefined): void;
  hides(url: string): boolean;
  /** A reply, without what it lists of closed sites. */
  filter(result: unknown): unknown;
}

/** What the rules need to know of a session. */
export interface ClientLimits {
  /** Runs just before a call reaches the browser, and refuses it by throwing. */
  beforeCall?: ((method: string, params: RawParams, targetId: string | undefined) => void) | undefined;
  /** Awaited before a call that acts on a target, and refuses it by throwing. */
  beforeUse?: ((targetId: string) => Promise<void>) | undefined;
  readonly downloadPath: string;
  readonly isProxied: boolean;
  /** Without it, a path would name a file of the browser's own machine. */
  readonly sharesFiles: boolean;
  /** New tabs must not take the person's focus. */
  readonly opensInBackground: boolean;
  /** A debugger is told of this tab and of no other. */
  readonly onlyTab?: string | undefined;
  /** The person's own debugger has none. */
  readonly sites?: ClientSites | undefined;
  /** The real path of a file that may be uploaded. Throws for any other. */
  resolveUpload(path: string): Promise<string>;
}

type Rule = (params: RawParams, limits: ClientLimits) => RawParams | Promise<RawParams>;

const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** These work within pages. A domain that Chromium adds later stays closed until it is listed. */
const OPEN_DOMAINS = names(`
  Accessibility Ads Animation Audits Autofill BackgroundService BluetoothEmulation CacheStorage Console CSS Debugger
  DeviceOrientation DOM DOMDebugger DOMSnapshot DOMStorage Emulation EventBreakpoints FedCm Fetch FileSystem FindInPage
  HeadlessExperimental HeapProfiler IndexedDB Input Inspector IO LayerTree Log Media Memory Network Overlay Page
  Performance PerformanceTimeline Preload Profiler Runtime Schema Security ServiceWorker Storage SystemInfo Tracing
  WebAudio WebAuthn WebMCP
`);

/** The other domains reach beyond pages, so each of their methods is listed here or has a rule. */
const OPEN_METHODS = names(`
  Browser.cancelDownload Browser.getHistogram Browser.getHistograms Browser.getVersion Browser.getWindowBounds
  Browser.getWindowForTarget Browser.resetPermissions Browser.setContentsSize Browser.setWindowBounds
  DeviceAccess.cancelPrompt DeviceAccess.disable DeviceAccess.enable
  Target.activateTarget Target.attachToBrowserTarget Target.autoAttachRelated Target.closeTarget Target.detachFromTarget
  Target.disposeBrowserContext Target.getBrowserContexts Target.getTargetInfo Target.getTargets Target.loadTarget
  Target.setDiscoverTargets
`);

const DOWNLOADS = "Downloads go to the session's own folder.";
const UNSEEN = 'In this browser, its request would pass no network rule.';
const FLAT_SESSIONS = 'Attach with flatten: true, and put sessionId in each message.';
const CAPTURE_PERMISSION = /^(audioCapture|videoCapture|displayCapture|camera|microphone|display-capture)/;

const RULES = new Map<string, Rule>([
  ['Page.navigate', webUrl],
  ['Network.loadNetworkResource', (params, { isProxied }) => (isProxied ? webUrl(params) : refuse(UNSEEN))],
  ['Network.continueInterceptedRequest', webUrl],
  ['Fetch.continueRequest', webUrl],
  ['Target.createTarget', createTarget],
  ['Target.createBrowserContext', createBrowserContext],
  ['Target.attachToTarget', flatOnly],
  ['Target.setAutoAttach', (params) => (params.autoAttach === false ? params : flatOnly(params))],
  ['Target.sendMessageToTarget', () => refuse(FLAT_SESSIONS)],
  ['Browser.setDownloadBehavior', setDownloadBehavior],
  ['Page.setDownloadBehavior', () => refuse(DOWNLOADS)],
  ['DOM.setFileInputFiles', (params, limits) => withUploads(params, 'files', limits)],
  ['Page.handleFileChooser', (params, limits) => withUploads(params, 'paths', limits)],
  ['Input.dispatchDragEvent', dispatchDragEvent],
  ['Browser.grantPermissions', noCapture],
  ['Browser.setPermission', (params) => (params.setting === 'granted' ? noCapture(params) : params)],
  ['Tracing.start', startTracing],
  ['Page.addCompilationCache', () => refuse('It would run unchecked code in the renderer.')],
]);

/** The parameters to send in place of a raw client's own. Throws if the call is refused. */
export async function admitCall(method: string, params: RawParams, limits: ClientLimits): Promise<RawParams> {
  const rule = RULES.get(method);
  if (rule) return rule(params, limits);
  const domain = /^(\w+)\.\w+$/.exec(method)?.[1] ?? '';
  if (OPEN_DOMAINS.has(domain) || OPEN_METHODS.has(method)) return params;
  return refuse("It is unknown, or reaches beyond the session's pages.");
}

/** Such a call is answered and not made. Refusing it would break scripts, and a tab works in the background too. */
export function wouldTakeFocus(method: string, { opensInBackground }: ClientLimits): boolean {
  return opensInBackground && (method === 'Page.bringToFront' || method === 'Target.activateTarget');
}

/** Script in the browser's own pages can change its settings, and script in a local file can read others. */
export function isPrivilegedUrl(url: string): boolean {
  const protocol = URL.parse(url)?.protocol ?? '';
  return /^(file|view-source|devtools|edge|chrome(?!-error)[\w-]*):$/.test(protocol);
}

function refuse(reason: string): never {
  throw new TillerError('blocked_by_policy', reason);
}

function webUrl(params: RawParams): RawParams {
  if (params.url === undefined) return params;
  const url = typeof params.url === 'string' ? URL.parse(params.url) : null;
  const isWeb = url && (/^https?:$/.test(url.protocol) || (url.protocol === 'about:' && url.pathname === 'blank'));
  // Chromium gets the address as it was understood here, so the two cannot read it differently.
  return isWeb ? { ...params, url: url.href } : refuse('Only http and https URLs, and about:blank, can be opened.');
}

function createTarget(params: RawParams, { opensInBackground }: ClientLimits): RawParams {
  const checked = webUrl({ ...params, url: params.url === '' ? 'about:blank' : params.url });
  return opensInBackground ? { ...checked, background: true, focus: undefined } : checked;
}

function createBrowserContext(params: RawParams): RawParams {
  const { proxyServer, proxyBypassList, originsWithUniversalNetworkAccess } = params;
  if ([proxyServer, proxyBypassList, originsWithUniversalNetworkAccess].some((value) => value !== undefined)) {
    refuse("A context keeps the session's network rules. To use a proxy, start Tiller with HTTPS_PROXY.");
  }
  return { disposeOnDetach: true };
}

function flatOnly(params: RawParams): RawParams {
  return params.flatten === true ? params : refuse(FLAT_SESSIONS);
}

/** Playwright names a folder of its own as it connects, and gives up if that is refused. So its folder is replaced. */
function setDownloadBehavior(params: RawParams, { downloadPath }: ClientLimits): RawParams {
  const { behavior, browserContextId, eventsEnabled } = params;
  if (behavior === 'allow') refuse(DOWNLOADS);
  const isOwnContext = typeof browserContextId === 'string' && browserContextId !== '';
  if (behavior === 'deny' && isOwnContext) return { behavior, browserContextId, eventsEnabled };
  return { behavior: 'allowAndName', downloadPath, browserContextId, eventsEnabled };
}

async function withUploads(params: RawParams, key: string, limits: ClientLimits): Promise<RawParams> {
  if (params[key] === undefined) return params;
  const paths = z.array(z.string()).safeParse(params[key]).data ?? refuse(`${key} must be a list of paths.`);
  if (!limits.sharesFiles && paths.length > 0) refuse('This browser cannot read files by path. Send their bytes.');
  return { ...params, [key]: await Promise.all(paths.map((path) => limits.resolveUpload(path))) };
}

async function dispatchDragEvent(params: RawParams, limits: ClientLimits): Promise<RawParams> {
  const dragData = z.looseObject({ items: z.array(z.looseObject({ mimeType: z.string(), data: z.string() })) });
  const data = dragData.safeParse(params.data).data ?? refuse('data must hold a list of items.');
  const links = data.items
    .filter(({ mimeType }) => mimeType === 'text/uri-list')
    .flatMap((item) => item.data.split('\n'));
  if (links.some(isPrivilegedUrl)) refuse("A link to a local file or to the browser's own pages cannot be dropped.");
  return { ...params, data: await withUploads(data, 'files', limits) };
}

function noCapture(params: RawParams): RawParams {
  const asked = [params.permissions, z.object({ name: z.string() }).safeParse(params.permission).data?.name].flat();
  const capturesDevice = asked.some((name) => typeof name === 'string' && CAPTURE_PERMISSION.test(name));
  return capturesDevice ? refuse('The camera, the microphone and the screen cannot be granted.') : params;
}

function startTracing(params: RawParams): RawParams {
  const isOwn = params.perfettoConfig === undefined && params.tracingBackend !== 'system';
  return isOwn ? params : refuse('Only the browser itself can be traced. Use traceConfig.');
}
