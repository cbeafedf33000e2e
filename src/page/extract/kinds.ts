import { lent } from '../joined/lent';
import type { Sight } from '../sight';
import { attributesOf } from './attributes';
import type { SeenElement } from './seenTree';

const HOLDS_TEXT = /^(span|code|a|em|strong|b|i|p|div|section|ul|ol|li|dl|dt|dd|h[1-6]|tbody|tr|td|th)$/;
const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const ANCESTORS_COMPARED = 2;

/**
 * The elements that have the same tag, class and style, in parents and grandparents that have too. A long document has
 * thousands of elements of a few kinds, and measuring each is most of the work of reading it. So once one of a kind
 * has proved to be plain text in the flow, the others are only asked whether they are displayed.
 */
export class Kind {
  readonly #all: Map<string, Kind>;
  /** Its own signature first. */
  readonly #lineage: string[];
  readonly #inner = new Map<string, Kind>();
  #model: SeenElement | undefined;
  #wasUnseen = false;

  constructor(all = new Map<string, Kind>(), lineage: string[] = []) {
    this.#all = all;
    this.#lineage = lineage;
  }

  of(child: Element, tag: string): Kind {
    const signature = `${tag} ${child.getAttribute('class') ?? ''} ${child.getAttribute('style') ?? ''}`;
    const known = this.#inner.get(signature);
    if (known) return known;
    const lineage = [signature, ...this.#lineage.slice(0, ANCESTORS_COMPARED)];
    const key = lineage.join('\n');
    const kind = this.#all.get(key) ?? new Kind(this.#all, lineage);
    this.#all.set(key, kind);
    this.#inner.set(signature, kind);
    return kind;
  }

  /** Takes an element that was measured, and whose text can be read, for the model of its kind. */
  learn(seen: SeenElement, { position, clips, display }: Sight): void {
    const isInFlow = position === 'static' && !clips && !/flex|grid|contents/.test(display);
    if (isInFlow && HOLDS_TEXT.test(seen.tag) && !seen.isStruck) this.#model = seen;
  }

  learnUnseen(): void {
    this.#wasUnseen = true;
  }

  /** Such as the anchor that each heading shows only under the pointer. */
  isUnseenAgain(element: Element): boolean {
    return this.#wasUnseen && element.childElementCount === 0 && !element.checkVisibility(VISIBLE);
  }

  /** The element as its model was seen, without its children. Undefined if it has to be measured. */
  recognise(element: Element, keepsBreaks: true | undefined): SeenElement | undefined {
    const model = this.#model;
    if (!model || model.keepsBreaks !== keepsBreaks || !element.checkVisibility(VISIBLE)) return undefined;
    if (lent.mayGenerateText(element) || lent.shadowRootOf(element)) return undefined;
    const { tag, flow } = model;
    const className = model.attributes.class;
    const isBare = element.getAttributeNames().length === (className === undefined ? 0 : 1);
    return { tag, attributes: isBare ? { class: className } : attributesOf(element), flow, children: [], keepsBreaks };
  }
}
