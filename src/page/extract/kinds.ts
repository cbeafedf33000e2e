import { attributesOf } from './attributes';
import { lent } from './lent';
import { withoutUnseen } from '../text';
import type { SeenElement, SeenNode } from './seenTree';

const PHRASE = /^(span|code|a|em|strong|b|i)$/;
const VISIBLE = { opacityProperty: true, visibilityProperty: true };

/**
 * The elements that have the same tag, class and style, under ancestors that have too. A long document has thousands
 * of phrases of a few kinds, and looking at each is most of the work of reading it. So once one of a kind has proved
 * to be plain text, the others are only asked whether they are displayed.
 */
export class Kind {
  readonly #inner = new Map<string, Kind>();
  #model: SeenElement | undefined;

  of(child: Element): Kind {
    const key = `${child.localName} ${child.getAttribute('class') ?? ''} ${child.getAttribute('style') ?? ''}`;
    let kind = this.#inner.get(key);
    if (!kind) this.#inner.set(key, (kind = new Kind()));
    return kind;
  }

  get isPlain(): boolean {
    return this.#model !== undefined;
  }

  /** Takes an element that was looked at in full for the model of its kind, if it is no more than text in a line. */
  learn(seen: SeenElement, { position, clips }: { position: string; clips: boolean }, showsText: () => boolean): void {
    const isInLine = PHRASE.test(seen.tag) && seen.flow === 'inline' && position === 'static' && !clips;
    if (isInLine && !seen.isStruck && showsText()) this.#model = seen;
  }

  /** Undefined unless it, and all in it, is of a plain kind and displayed. */
  recognise(element: Element): SeenElement | undefined {
    const model = this.#model;
    if (!model || !element.checkVisibility(VISIBLE)) return undefined;
    if (lent.mayGenerateText(element) || lent.shadowRootOf(element)) return undefined;
    const children: SeenNode[] = [];
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (child instanceof Text) children.push(withoutUnseen(child.data));
      if (!(child instanceof Element)) continue;
      const seen = child instanceof HTMLFormElement ? undefined : this.of(child).recognise(child);
      if (!seen) return undefined;
      children.push(seen);
    }
    const isBare = element.getAttributeNames().every((name) => name === 'class');
    return { ...model, attributes: isBare ? {} : attributesOf(element), children };
  }
}
