import type { Protocol } from 'devtools-protocol';
import type { RawParams } from '../../cdp/clientRules';
import type { CdpEvent } from '../../cdp/transport';
import { TillerError } from '../../protocol/errors';
import { STORAGE_REFUSAL, touchesStorage } from '../../protocol/personsData';
import type { SharedTarget } from './sharedTarget';
import { DONE, type Answer, type Line, type View } from './switchboard';

const ignore = (): void => undefined;
/** These come without their domain being enabled. */
const UNSWITCHED = /^(Runtime\.bindingCalled|Inspector\.\w+)$/;

/** How a view has asked to be attached to the targets below it. */
export class AutoAttach {
  readonly #line: Line;
  readonly #offered = new WeakSet<SharedTarget>();
  readonly #request: Partial<Protocol.Target.SetAutoAttachRequest>;

  constructor(line: Line, request: Partial<Protocol.Target.SetAutoAttachRequest>) {
    this.#line = line;
    this.#request = request;
  }

  offer(target: SharedTarget): void {
    const { autoAttach, waitForDebuggerOnStart = false, filter } = this.#request;
    const isKnown = this.#offered.has(target) || [...target.views].some((view) => view.autoParent === this.#line);
    if (!autoAttach || isKnown || !passes(filter, target.info.type)) return;
    this.#offered.add(target);
    const holdsBack = waitForDebuggerOnStart && target.isWaiting;
    this.#line.attach(target.info, holdsBack, (line) => new TargetView(target, line, holdsBack, this.#line));
  }
}

export function passes(filter: Protocol.Target.TargetFilter | undefined, type: string): boolean {
  const entry = (filter ?? [{}]).find((each) => (each.type ?? type) === type);
  return entry !== undefined && entry.exclude !== true;
}

/** One client's session on a shared target. What it has switched on is undone when it leaves. */
export class TargetView implements View {
  readonly line: Line;
  /** The view whose auto-attach made this one. */
  readonly autoParent: Line | undefined;
  holdsBack: boolean;
  readonly #target: SharedTarget;
  readonly #domains = new Set<string>();
  readonly #scripts = new Set<unknown>();
  #screencast: RawParams | undefined;
  #autoAttach: AutoAttach | undefined;

  constructor(target: SharedTarget, line: Line, holdsBack = false, autoParent?: Line) {
    this.#target = target;
    this.line = line;
    this.holdsBack = holdsBack;
    this.autoParent = autoParent;
    target.views.add(this);
  }

  offer(child: SharedTarget): void {
    this.#autoAttach?.offer(child);
  }

  hear({ method, params }: CdpEvent): void {
    const [domain = ''] = method.split('.');
    if (domain === 'Target' || domain === 'Fetch') return;
    const isWanted =
      method === 'Page.screencastFrame'
        ? this.#screencast !== undefined
        : this.#domains.has(domain) || !this.#target.switchedDomains.has(domain) || UNSWITCHED.test(method);
    if (isWanted) this.line.emit(method, params);
  }

  call(method: string, params: RawParams, answer: Answer): void {
    const target = this.#target;
    const { cdp, surroundings } = target;
    const [domain = '', name] = method.split('.');
    if (touchesStorage(method) && !surroundings.mayTouchStorage) {
      // Clients switch some of these on as they connect. They then hear nothing.
      if (name !== 'enable') throw new TillerError('blocked_by_policy', STORAGE_REFUSAL);
      answer(DONE);
      return;
    }
    if (domain === 'Input' || domain === 'Runtime') target.onUse.emit();
    if (domain === 'Fetch') surroundings.fetch.call(this.line, cdp, method, params, answer);
    else if (domain === 'Target' || domain === 'Browser') this.#callAbove(method, params, answer);
    else if (name === 'enable') this.#enable(domain, params, answer);
    else if (name === 'disable') this.#disable(domain, answer);
    else if (this.#handle(method, params)) answer(DONE);
    else if (method === 'Page.startScreencast') this.#cast(params, answer);
    else if (method === 'Page.addScriptToEvaluateOnNewDocument') this.#addScript(params, answer);
    else cdp.sendRaw(method, params, answer);
  }

  close(): void {
    const { cdp, views, surroundings } = this.#target;
    views.delete(this);
    void surroundings.fetch.leave(this.line);
    this.#stopCasting();
    for (const identifier of this.#scripts) {
      cdp.sendRaw('Page.removeScriptToEvaluateOnNewDocument', { identifier }, ignore);
    }
    for (const domain of this.#domains) this.#disable(domain, ignore);
    this.#target.runIfFree();
  }

  /** Returns whether the call is dealt with. */
  #handle(method: string, params: RawParams): boolean {
    switch (method) {
      case 'Runtime.runIfWaitingForDebugger':
        this.holdsBack = false;
        this.#target.runIfFree();
        return true;
      case 'Page.stopScreencast':
        this.#stopCasting();
        return true;
      case 'Page.close':
        this.#target.onCloseAsked.emit();
        return true;
      case 'Page.removeScriptToEvaluateOnNewDocument':
        return !this.#scripts.delete(params.identifier);
      default:
        return method === 'Page.bringToFront';
    }
  }

  #callAbove(method: string, params: RawParams, answer: Answer): void {
    const { info, children, ready } = this.#target;
    if (method === 'Target.setAutoAttach') {
      this.#autoAttach = new AutoAttach(this.line, params);
      for (const child of children) this.offer(child);
      void ready.then(() => answer(DONE));
    } else if (method === 'Target.detachFromTarget') {
      this.line.detachChild(params.sessionId);
      answer(DONE);
    } else if (method === 'Target.getTargetInfo') {
      answer({ result: { targetInfo: info } });
    } else {
      throw notOffered(method);
    }
  }

  #enable(domain: string, params: RawParams, answer: Answer): void {
    const { cdp, contexts, switchedDomains } = this.#target;
    const missed = domain === 'Runtime' && !this.#domains.has(domain) ? contexts.values() : [];
    for (const event of missed) this.line.emit('Runtime.executionContextCreated', event);
    this.#domains.add(domain);
    switchedDomains.add(domain);
    cdp.sendRaw(`${domain}.enable`, params, answer);
  }

  #disable(domain: string, answer: Answer): void {
    const { cdp, views, contexts } = this.#target;
    this.#domains.delete(domain);
    if ([...views].some((view) => view.#domains.has(domain))) {
      answer(DONE);
      return;
    }
    if (domain === 'Runtime') contexts.clear();
    cdp.sendRaw(`${domain}.disable`, {}, answer);
  }

  #addScript(params: RawParams, answer: Answer): void {
    this.#target.cdp.sendRaw('Page.addScriptToEvaluateOnNewDocument', params, (reply) => {
      this.#scripts.add((reply.result as { identifier: string } | undefined)?.identifier);
      answer(reply);
    });
  }

  /** A session has one screencast, so the last to ask sets its size for all. */
  #cast(params: RawParams, answer: Answer): void {
    const { cdp } = this.#target;
    this.#screencast = params;
    cdp.sendRaw('Page.stopScreencast', {}, ignore);
    cdp.sendRaw('Page.startScreencast', params, answer);
  }

  #stopCasting(): void {
    if (!this.#screencast) return;
    this.#screencast = undefined;
    const other = [...this.#target.views].findLast((view) => view.#screencast);
    if (other) other.#cast(other.#screencast ?? {}, ignore);
    else this.#target.cdp.sendRaw('Page.stopScreencast', {}, ignore);
  }
}

export function notOffered(method: string): TillerError {
  return new TillerError(
    'unsupported',
    `${method} would reach beyond this session's tabs in the person's own browser.`,
  );
}
