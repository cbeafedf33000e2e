import type { Control, PageLine } from '../protocol/pageApi';
import { INFERRED_ROLES } from '../protocol/roles';
import { shorten } from '../protocol/shorten';
import { Camouflage } from './camouflage';
import { editorAround } from './codeEditors';
import { imageTextOf, NO_CONTENT } from './content';
import { describeControl } from './controls';
import { childrenOf, shadowRootOf } from './flatTree';
import { generatedText, isSign } from './generatedText';
import { inRowOrder, sortNoteOf } from './grids';
import { areasOf } from './imageMaps';
import { LineWriter, type LineOrigins } from './lineWriter';
import { ariaLabelOf, nameOf } from './names';
import { coversViewport, type Layer, type Probe } from './overlays';
import { markBeforeDigits } from './raisedDigits';
import { overlaps, type Rect } from './rect';
import { ariaRoleOf, dialogRoleOf, roleOf, widgetRoleOf } from './roles';
import { awaitsScroll, drawsText, isSeen, isTransparent, look, placeOfText, sightOfPage, type Sight } from './sight';
import { gaugeTextOf, isBar, isCell, isInline, isList, isRow, lineStyleOf } from './structure';
import { addStyleHints, mayGenerateText, refreshStyleHints } from './styleHints';
import { isBlank, tidy } from './text';
import { observeTree } from './treeChanges';

const MAX_IMAGE_TEXT = 120;
const MAX_PROBES = 40;
/** Markup nests 512 deep at most. A script can go on, and overflow the stack of whatever follows it. */
const MAX_DEPTH = 600;

interface Visit {
  element: Element;
  style: CSSStyleDeclaration;
  sight: Sight;
  /** Read for the first of its texts, and kept for the others. */
  lettering?: Lettering;
}

interface Lettering {
  ink: string;
  isDrawn: boolean;
  isStruck: boolean;
}

/** Reads what a person could see of a document, in reading order, in one pass. */
export class Walker {
  readonly layers: Layer[] = [];
  readonly probes: Probe[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  /** The elements that a script can scroll. */
  readonly scrollers: Element[] = [];
  readonly controls = new Map<Element, Control>();
  /** The elements whose own text is shown. */
  readonly textHolders = new Set<Element>();
  /** The lines that `subject` gave. */
  subjectLines: PageLine[] = [];
  readonly #writer: LineWriter;
  readonly #camouflage = new Camouflage();
  readonly #subject: Element | undefined;
  /** Inside a label whose text is already its control's name. */
  #isInLabel = false;
  #depth = 0;
  #cellsInRow = 0;
  #listDepth = 0;
  #ordinal: number | undefined;

  constructor(subject?: Element, origins?: LineOrigins) {
    this.#writer = new LineWriter(origins);
    this.#subject = subject;
  }

  walk(): PageLine[] {
    refreshStyleHints();
    // A document that is still arriving has no root yet, whatever the types say.
    const root = document.documentElement as Element | null;
    if (root) this.#visit(root, sightOfPage());
    this.#writer.forceEndLine();
    return this.#writer.lines;
  }

  #visit(element: Element, parentSight: Sight): void {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    // Pages lay a transparent native field over a drawn one, and the person's click lands on it.
    if (isTransparent(style) && !(element.matches('input, select, textarea') && style.pointerEvents !== 'none')) {
      if (awaitsScroll(element, style)) this.#writer.note('more may fade in here once it is scrolled to');
      return;
    }
    const visit: Visit = { element, style, sight: look(element, style, parentSight, display) };
    if (visit.sight.clips || element === document.body) this.scrollers.push(element);
    const isLayer = this.#isLayer(visit);
    if (!isLayer && element !== this.#subject) {
      this.#write(visit);
      return;
    }
    const writer = this.#writer;
    writer.forceEndLine();
    const start = writer.lines.length;
    this.#write(visit);
    writer.forceEndLine();
    if (isLayer) this.layers.push({ element, box: visit.sight.box, start, end: writer.lines.length });
    if (element === this.#subject) this.subjectLines = writer.lines.slice(start);
  }

  #isLayer({ element, style, sight }: Visit): boolean {
    const { position } = sight;
    if (position !== 'fixed' && position !== 'absolute' && !dialogRoleOf(element)) return false;
    if (!isSeen(style, sight) || !overlaps(sight.box, sight.view)) return false;
    if (position === 'fixed' || dialogRoleOf(element)) return true;
    return position === 'absolute' && !this.#isInLabel && (this.#writer.flow === 'blocks' || coversViewport(sight.box));
  }

  #write(visit: Visit): void {
    const { element, style, sight } = visit;
    const writer = this.#writer;
    if (element.localName === 'br') {
      writer.endLine();
      return;
    }
    const { display } = sight;
    const separate = (): void => {
      if (isInline(display)) return;
      if (display.startsWith('inline') || display === 'table-cell') writer.space();
      else writer.endBlock();
    };
    separate();
    writer.node = element;
    if (display === 'inline' && writer.endsInDigit) writer.text(markBeforeDigits(element, style), false);
    const isCellOfRow = writer.flow === 'row' && isCell(element);
    if (isCellOfRow && this.#cellsInRow++ > 0) writer.text(' | ', false);

    const { flow, style: outerStyle } = writer;
    const startsRow = flow !== 'row' && isRow(element);
    const lineStyle = startsRow ? { kind: 'row' as const } : flow === 'row' ? undefined : this.#lineStyleOf(visit);
    if (lineStyle) {
      writer.forceEndLine();
      writer.style = lineStyle;
    }
    if (startsRow) this.#cellsInRow = 0;
    if (startsRow) writer.flow = 'row';
    else if (flow === 'blocks' && !writer.isInCode && (lineStyle?.kind === 'heading' || isBar(style, sight))) {
      writer.flow = 'joined';
    }

    if (!this.#writeOwn(visit)) this.#writeContent(visit);
    if (isCellOfRow && element.hasAttribute('aria-sort')) writer.text(sortNoteOf(element), false);

    writer.flow = flow;
    if (lineStyle) {
      writer.forceEndLine();
      writer.style = outerStyle?.kind === 'code' ? outerStyle : undefined;
    }
    if (display === 'table-cell' && flow !== 'row') writer.endBlock();
    separate();
  }

  #lineStyleOf({ element, style }: Visit): ReturnType<typeof lineStyleOf> {
    if (element.localName === 'li' && this.#ordinal !== undefined) this.#ordinal++;
    return lineStyleOf(element, style, this.#listDepth, this.#ordinal);
  }

  /** Writes what the element itself is. Returns true if that says all, so that its content is passed over. */
  #writeOwn({ element, style, sight }: Visit): boolean {
    const role = roleOf(element, style, sight.clips);
    if (role && !(this.#isInLabel && INFERRED_ROLES.has(role)) && this.#isShown(element, style, sight)) {
      return this.#writeControl(element, role, sight);
    }
    const isImage = element.localName === 'img' || element.localName === 'svg' || ariaRoleOf(element) === 'img';
    const imageText = isImage ? tidy(element.getAttribute('aria-label')) || imageTextOf(element) : '';
    const text = imageText ? `![${shorten(imageText, MAX_IMAGE_TEXT)}]` : gaugeTextOf(element);
    if (text && !this.#isInLabel && isSeen(style, sight)) {
      this.#writer.text(` ${text} `, overlaps(sight.box, sight.view));
    }
    if (isImage && isSeen(style, sight)) {
      for (const area of areasOf(element)) this.#writeControl(area, 'link', sight);
    }
    return this.#onlyRepeatsName(element);
  }

  /** A legend or a caption has already named what it is in. */
  #onlyRepeatsName(element: Element): boolean {
    if (element.localName !== 'legend' && element.localName !== 'caption') return false;
    const named = element.parentElement && this.controls.get(element.parentElement);
    return named?.name === tidy(element.textContent) && !element.querySelector('a, button, input');
  }

  /** A link around floated or placed content has no size of its own. */
  #isShown(element: Element, style: CSSStyleDeclaration, sight: Sight): boolean {
    if (isSeen(style, sight)) return true;
    if (editorAround(element)?.checkVisibility({ opacityProperty: true })) return true;
    if (style.visibility !== 'visible' || NO_CONTENT.has(element.localName)) return false;
    return childrenOf(element).some((child) => {
      if (child instanceof Text) return !isBlank(child.data) && placeOfText(child, style, sight) !== undefined;
      if (!(child instanceof Element)) return false;
      const childStyle = getComputedStyle(child);
      return childStyle.display !== 'none' && this.#isShown(child, childStyle, look(child, childStyle, sight));
    });
  }

  #writeControl(element: Element, role: string, { box, view }: Sight): boolean {
    if (this.controls.has(element)) return true;
    const naming = nameOf(element, role);
    if (naming.isMereWrapper) return false;
    const control = describeControl(element, role, naming, element === this.#subject);
    this.controls.set(element, control);
    const inView = this.#noteIfInView(element, box, view);
    this.#writer.node = element;
    if (naming.isLeaf) this.#writer.control(control, inView);
    else this.#writer.opening(control, inView, role === 'frame' ? control.id : undefined);
    return naming.isLeaf;
  }

  #writeContent(visit: Visit): void {
    const { element, sight } = visit;
    if (NO_CONTENT.has(element.localName) || sight.hidesContent) return;
    if (this.#depth === MAX_DEPTH) {
      this.#writer.text(element instanceof HTMLElement ? element.innerText : '', false);
      return;
    }
    this.#depth++;
    const shadowRoot = shadowRootOf(element);
    if (shadowRoot) {
      this.shadowRoots.push(shadowRoot);
      addStyleHints(shadowRoot);
      observeTree(shadowRoot);
    }
    const outer = { isInLabel: this.#isInLabel, listDepth: this.#listDepth, ordinal: this.#ordinal };
    if (element instanceof HTMLLabelElement) this.#isInLabel ||= this.#standsForControl(element, visit);
    if (isList(element)) {
      this.#listDepth++;
      this.#ordinal = element instanceof HTMLOListElement ? element.start - 1 : undefined;
    }

    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    this.#writeGenerated(visit, '::before');
    for (const child of inRowOrder(childrenOf(element))) {
      if (child instanceof Element && (!isFolded || child.localName === 'summary')) this.#visit(child, sight);
      else if (child instanceof Text && !isFolded && !this.#isInLabel) this.#writeText(child, visit);
    }
    this.#writeGenerated(visit, '::after');

    this.#depth--;
    this.#isInLabel = outer.isInLabel;
    this.#listDepth = outer.listDepth;
    if (isList(element)) this.#ordinal = outer.ordinal;
  }

  /** A hidden checkbox or file input is used through its label, so it is listed in the label's place. */
  #standsForControl(label: HTMLLabelElement, { style, sight }: Visit): boolean {
    const { control } = label;
    const role = control && widgetRoleOf(control);
    if (!control || !role || !this.#isShown(label, style, sight)) return false;
    if (control.matches('[type=checkbox], [type=radio], [type=file]')) this.#writeControl(control, role, sight);
    else if (isPutAway(control)) return false;
    const otherName = ariaLabelOf(control);
    return !otherName || otherName.includes(tidy(label.innerText));
  }

  #writeGenerated({ element, style, sight }: Visit, pseudo: '::before' | '::after'): void {
    if (!mayGenerateText(element) || this.#isInLabel || !isSeen(style, sight)) return;
    const text = generatedText(element, pseudo);
    this.#writer.node = element;
    if (text) this.#writer.text(isSign(text) ? text : ` ${text} `, overlaps(sight.box, sight.view));
  }

  #writeText(node: Text, visit: Visit): void {
    const { element, style, sight } = visit;
    const writer = this.#writer;
    const { data } = node;
    if (isBlank(data)) {
      // Most text nodes are the white space between two blocks, which adds nothing to an empty line.
      if (!writer.isAtLineStart || writer.isInCode) writer.brokenText(linesOf(data, style), () => false);
      return;
    }
    const { ink, isDrawn, isStruck } = (visit.lettering ??= letteringOf(visit));
    const place = isDrawn ? placeOfText(node, style, sight) : undefined;
    if (!place || this.#camouflage.hides(element, style, place, ink)) return;
    this.textHolders.add(element);
    const inView = this.#noteIfInView(element, place, sight.view);
    const text = isStruck ? data.replace(/\S(.*\S)?/s, '~~$&~~') : data;
    const pieces = linesOf(text, style);
    writer.node = node;
    writer.brokenText(pieces, (index) => inView && overlaps(sliceOf(place, index, pieces.length), sight.view));
  }

  #noteIfInView(element: Element, box: Rect, view: Rect): boolean {
    const inView = overlaps(box, view);
    if (inView && this.probes.length < MAX_PROBES) this.probes.push({ element, box });
    return inView;
  }
}

/** A page that draws a field itself hides the real one, shrinks it or moves it off the page. */
function isPutAway(field: Element): boolean {
  if (!field.checkVisibility({ visibilityProperty: true })) return true;
  const { width, right } = field.getBoundingClientRect();
  return width <= 1 || right + scrollX < 0;
}

function letteringOf({ element, style }: Visit): Lettering {
  const ink = style.webkitTextFillColor;
  return { ink, isDrawn: drawsText(element, style, ink), isStruck: style.textDecorationLine.includes('line-through') };
}

function linesOf(text: string, style: CSSStyleDeclaration): string[] {
  const keepsBreaks = text.includes('\n') && style.getPropertyValue('white-space-collapse') !== 'collapse';
  return keepsBreaks ? text.split('\n') : [text];
}

/** About where one of a text's lines is. */
function sliceOf({ left, right, top, bottom }: Rect, index: number, count: number): Rect {
  const height = (bottom - top) / count;
  return { left, right, top: top + height * index, bottom: top + height * (index + 1) };
}
