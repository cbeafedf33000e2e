import type { Protocol } from 'devtools-protocol';
import type { RawParams } from '../../cdp/clientRules';
import type { Unsubscribe } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';
import { STORAGE_REFUSAL, touchesStorage } from '../../protocol/personsData';
import type { SessionTabs } from './sessionTabs';
import { CONTEXT_ID, type SharedTarget } from './sharedTarget';
import { DONE, failureOf, type Answer, type Line, type View } from './switchboard';
import { tabInfoOf, TabView } from './tabView';
import { AutoAttach, notOffered, passes, TargetView } from './targetView';

const BROWSER: Protocol.Target.TargetInfo = {
  targetId: 'browser',
  type: 'browser',
  title: '',
  url: '',
  attached: true,
  canAccessOpener: false,
};
/** These take the id of a context, and so stay within one of the session's own. */
const FOR_A_CONTEXT = /^(Storage\.(get|set|clear)Cookies|Browser\.(setPermission|grantPermissions|resetPermissions))$/;

/** The root session of a browser that holds one session's tabs, and no other. */
export class BrowserView implements View {
  readonly #tabs: SessionTabs;
  readonly #line: Line;
  readonly #undo: Unsubscribe[];
  #autoAttach: AutoAttach | undefined;
  #attachesTabs = false;
  #discovery: Pick<Protocol.Target.SetDiscoverTargetsRequest, 'filter'> | undefined;
  #hearsDownloads = false;

  constructor(tabs: SessionTabs, line: Line) {
    this.#tabs = tabs;
    this.#line = line;
    const announce = (method: string, params: unknown): void => {
      if (this.#discovery) line.emit(method, params);
    };
    this.#undo = [
      tabs.onAdd.on((target) => {
        this.#discover(target);
        this.#offer(target);
      }),
      tabs.onInfo.on((targetInfo) => announce('Target.targetInfoChanged', { targetInfo })),
      tabs.onRemove.on((targetId) => announce('Target.targetDestroyed', { targetId })),
      tabs.onDownload.on(({ method, params }) => {
        if (this.#hearsDownloads) line.emit(method, params);
      }),
    ];
  }

  call(method: string, params: RawParams, answer: Answer): void {
    const { surroundings, contextId } = this.#tabs;
    if (method.startsWith('Fetch.')) {
      surroundings.fetch.call(this.#line, undefined, method, params, answer);
    } else if (surroundings.mayTouchStorage && FOR_A_CONTEXT.test(method)) {
      surroundings.connection.root.sendRaw(method, { ...params, browserContextId: contextId }, answer);
    } else {
      Promise.resolve(this.#resultOf(method, params)).then(
        (result) => answer(result ? { result } : DONE),
        (error: unknown) => answer(failureOf(error)),
      );
    }
  }

  close(): void {
    for (const unsubscribe of this.#undo) unsubscribe();
    void this.#tabs.surroundings.fetch.leave(this.#line);
  }

  #resultOf(method: string, params: RawParams): unknown {
    const tabs = this.#tabs;
    const line = this.#line;
    switch (method) {
      case 'Browser.getVersion':
        return { product: tabs.product, protocolVersion: '1.3', revision: '', userAgent: '', jsVersion: '' };
      case 'Target.attachToBrowserTarget':
        return { sessionId: line.attach(BROWSER, false, (own) => new BrowserView(tabs, own)) };
      case 'Target.attachToTarget': {
        const target = tabs.target(params.targetId);
        return { sessionId: line.attach(target.info, false, (own) => new TargetView(target, own)) };
      }
      case 'Target.getTargetInfo':
        return { targetInfo: params.targetId === undefined ? BROWSER : tabs.target(params.targetId).info };
      case 'Target.getTargets':
        return { targetInfos: this.#pagesIn(params).map(({ info }) => info) };
      case 'Target.getBrowserContexts':
        return { browserContextIds: [], defaultBrowserContextId: CONTEXT_ID };
      case 'Target.createTarget':
        return tabs.create(String(params.url), params.hidden === true).then((targetId) => ({ targetId }));
      case 'Target.closeTarget':
        return tabs.dismiss(String(params.targetId)).then(() => ({ success: true }));
      default:
        this.#set(method, params);
        return undefined;
    }
  }

  #set(method: string, params: RawParams): void {
    switch (method) {
      case 'Target.setAutoAttach':
        this.#autoAttach = new AutoAttach(this.#line, params);
        this.#attachesTabs = params.autoAttach === true && wantsTabs(params);
        for (const target of this.#tabs.pages) this.#offer(target);
        return;
      case 'Target.setDiscoverTargets':
        this.#discovery = params.discover === true ? params : undefined;
        for (const target of this.#tabs.pages) this.#discover(target);
        return;
      case 'Target.detachFromTarget':
        this.#line.detachChild(params.sessionId);
        return;
      // The person's own settings stay as they are.
      case 'Browser.setDownloadBehavior':
        this.#hearsDownloads = params.eventsEnabled === true;
        return;
      case 'Browser.resetPermissions':
      case 'Target.activateTarget':
        return;
      default:
        throw touchesStorage(method) ? new TillerError('blocked_by_policy', STORAGE_REFUSAL) : notOffered(method);
    }
  }

  #discover(target: SharedTarget): void {
    if (!this.#discovery) return;
    const infos = wantsTabs(this.#discovery) ? [tabInfoOf(target), target.info] : [target.info];
    for (const targetInfo of infos) this.#line.emit('Target.targetCreated', { targetInfo });
  }

  #offer(target: SharedTarget): void {
    if (this.#attachesTabs) this.#line.attach(tabInfoOf(target), false, (own) => new TabView(target, own));
    else this.#autoAttach?.offer(target);
  }

  #pagesIn({ filter }: Protocol.Target.GetTargetsRequest): SharedTarget[] {
    return passes(filter, 'page') ? this.#tabs.pages : [];
  }
}

/** With no filter, Chromium leaves them out. */
function wantsTabs({ filter }: Protocol.Target.GetTargetsRequest): boolean {
  return filter !== undefined && passes(filter, 'tab');
}
