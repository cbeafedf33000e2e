import type { Inside, Intent, IntentApi } from '../../protocol/intentApi';
import type { Point } from '../../protocol/pageApi';
import { withholdFields } from '../control/withholdFields';
import { JoinedBundle, type ArgumentsOf, type ResultOf } from '../joinedBundle';
import { DocumentGone, type PageDocument } from '../pageDocument';
import type { Target } from '../target';
import type { Turn } from '../turn';
import type { SiteGuard } from './siteGuard';

/** An element that input would reach, and the document that it is in. */
export interface Reached {
  document: PageDocument;
  intent: Intent;
}

/** Finds what an input would reach, through any frames, without sending it. */
export class IntentFinder {
  readonly #turn: Turn;
  readonly #guard: SiteGuard;
  readonly #bundle: JoinedBundle<IntentApi>;

  constructor(turn: Turn, guard: SiteGuard) {
    this.#turn = turn;
    this.#guard = guard;
    this.#bundle = new JoinedBundle(guard.assetsDir, 'intent');
  }

  async ofElement({ document, id }: Target): Promise<Reached> {
    return { document, intent: await this.#call(document, 'ofElement', id) };
  }

  /** What a document shows, and each one around it. */
  async textsAround(document: PageDocument): Promise<string[]> {
    const outer = document.owner ? await this.textsAround(document.owner.document) : [];
    return [await this.#call(document, 'shownText'), ...outer];
  }

  /** What is on top at the point that a click on the target aims for. That may be a button inside it. */
  async underTarget({ document, id }: Target): Promise<Reached | undefined> {
    const { x, y } = await this.#turn.call(document, 'aim', id, 'click');
    return this.#atPointOf(document, { x, y });
  }

  /** Takes a point as input events do. */
  async atPoint({ x, y }: Point): Promise<Reached | undefined> {
    const { offsetX, offsetY } = (await this.#turn.send('Page.getLayoutMetrics')).cssVisualViewport;
    return this.#atPointOf(this.#turn.tab.documents.main, { x: x + offsetX, y: y + offsetY });
  }

  async atFocus(document = this.#turn.tab.documents.main): Promise<Reached> {
    const found = await this.#call(document, 'atFocus');
    return 'frame' in found ? this.atFocus(await this.#enter(document, found)) : { document, intent: found };
  }

  async atAccessKey(key: string): Promise<Reached> {
    const focused = await this.atFocus();
    for (const document of new Set([focused.document, ...this.#turn.tab.documents.live])) {
      const intent = await this.#call(document, 'atAccessKey', key);
      if (intent) return { document, intent };
    }
    // The key then does nothing to the element that has the focus.
    return { ...focused, intent: { ...focused.intent, kind: 'toggle' } };
  }

  #call<Method extends keyof IntentApi>(
    document: PageDocument,
    method: Method,
    ...args: ArgumentsOf<IntentApi[Method]>
  ): Promise<ResultOf<IntentApi[Method]>> {
    return this.#turn.run(async () => {
      await withholdFields(this.#turn.tab, document);
      return this.#bundle.call(document, method, ...args);
    });
  }

  async #atPointOf(document: PageDocument, point: Point): Promise<Reached | undefined> {
    const found = await this.#call(document, 'atPoint', point);
    if (!found) return undefined;
    if (!('frame' in found)) return { document, intent: found };
    return this.#atPointOf(await this.#enter(document, found), found.point ?? point);
  }

  async #enter(document: PageDocument, { frame }: Inside): Promise<PageDocument> {
    const { documents, sites } = this.#turn.tab;
    const inner = await this.#turn.run(() => documents.inFrame({ document, id: frame }));
    if (!inner) throw new DocumentGone();
    this.#guard.access.requireOpen(...sites.around(inner.frameId));
    return inner;
  }
}
