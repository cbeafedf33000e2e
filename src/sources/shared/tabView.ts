import type { Protocol } from 'devtools-protocol';
import type { RawParams } from '../../cdp/clientRules';
import type { Unsubscribe } from '../../protocol/emitter';
import type { SharedTarget } from './sharedTarget';
import { DONE, type Answer, type Line, type View } from './switchboard';
import { AutoAttach, notOffered } from './targetView';

export function tabInfoOf({ info }: SharedTarget): Protocol.Target.TargetInfo {
  return { ...info, type: 'tab', targetId: `tab-${info.targetId}` };
}

/** Chromium has a target for the tab around each page, and Puppeteer reaches a page only through that. */
export class TabView implements View {
  readonly #page: SharedTarget;
  readonly #line: Line;
  readonly #undo: Unsubscribe;

  constructor(page: SharedTarget, line: Line) {
    this.#page = page;
    this.#line = line;
    this.#undo = page.onHangUp.on(() => line.hangUp());
  }

  call(method: string, params: RawParams, answer: Answer): void {
    if (method === 'Target.setAutoAttach') new AutoAttach(this.#line, params).offer(this.#page);
    else if (method === 'Target.detachFromTarget') this.#line.detachChild(params.sessionId);
    else if (method !== 'Runtime.runIfWaitingForDebugger') throw notOffered(method);
    answer(DONE);
  }

  close(): void {
    this.#undo();
  }
}
