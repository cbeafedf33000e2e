import type { Control, PageLine, Part } from '../protocol/pageApi';
import { endsInDigit } from './raisedDigits';
import { collapse, withoutUnseen } from './text';

export type LineStyle = Pick<PageLine, 'kind' | 'level' | 'ordinal'>;

/** `blocks`: each block ends the line. `joined`: only controls do. `row`: nothing does. */
export type Flow = 'blocks' | 'joined' | 'row';

/** The nodes that each line was written from. */
export type LineOrigins = Map<PageLine, Node[]>;

/** Gathers text and controls into lines. */
export class LineWriter {
  readonly lines: PageLine[] = [];
  flow: Flow = 'blocks';
  /** Taken by the next line that has content. Code keeps its style until it is cleared. */
  style: LineStyle | undefined;
  /** The node that is being written. */
  node: Node | undefined;
  readonly #origins: LineOrigins | undefined;
  readonly #nodes: Node[] = [];
  #parts: Part[] = [];
  #text = '';
  #inView = false;
  #lastText = '';

  /** `origins` is filled in as lines end. */
  constructor(origins?: LineOrigins) {
    this.#origins = origins;
  }

  get isInCode(): boolean {
    return this.style?.kind === 'code';
  }

  get isAtLineStart(): boolean {
    return this.#text === '' && this.#parts.length === 0;
  }

  get endsInDigit(): boolean {
    return this.#text !== '' && endsInDigit(this.#lastText);
  }

  text(text: string, inView: boolean): void {
    this.#lastText = text;
    const added = this.isInCode ? withoutUnseen(text) : collapse(text);
    this.#text += added.startsWith(' ') && this.#isAtSpace() && !this.isInCode ? added.slice(1) : added;
    if (this.#origins && this.node && added.trim()) this.#nodes.push(this.node);
    this.#inView ||= inView;
  }

  /** Pieces of text with a line break between each two. */
  brokenText(pieces: string[], isInView: (index: number) => boolean): void {
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) this.endLine();
      this.text(piece, isInView(index));
    }
  }

  space(): void {
    if (!this.#isAtSpace()) this.#text += ' ';
  }

  /** A link stays in its sentence. Any other control has a line of its own, outside rows. */
  control(control: Control, inView: boolean): void {
    const standsAlone = control.role !== 'link';
    if (standsAlone) this.endLine();
    if (this.#text) this.#parts.push(this.#text);
    this.#text = '';
    this.#parts.push(control);
    if (this.#origins && this.node) this.#nodes.push(this.node);
    this.#inView ||= inView;
    if (standsAlone) this.endLine();
  }

  /** Names a region, a frame or a large control, whose content follows. */
  opening(control: Control, inView: boolean, frame?: Control['id']): void {
    if (this.flow === 'row' && frame === undefined) {
      this.control(control, inView);
      return;
    }
    this.forceEndLine();
    const line: PageLine = { parts: [control], kind: 'opening', ...(inView && { inView }), ...(frame && { frame }) };
    this.lines.push(line);
    this.#origins?.set(line, this.node ? [this.node] : []);
  }

  /** Says something of the page that the page does not say. Once is enough for a run of the same. */
  note(text: string): void {
    this.forceEndLine();
    if (this.lines.at(-1)?.parts[0] !== text) this.lines.push({ parts: [text], kind: 'note' });
  }

  endBlock(): void {
    if (this.flow === 'blocks') this.forceEndLine();
    else this.space();
  }

  endLine(): void {
    if (this.flow === 'row') this.space();
    else this.forceEndLine();
  }

  forceEndLine(): void {
    const last = this.#text.trimEnd();
    if (last) this.#parts.push(last);
    this.#text = '';
    if (this.#parts.length > 0) {
      const line: PageLine = { parts: this.#parts, ...this.style };
      if (this.#inView) line.inView = true;
      this.lines.push(line);
      this.#origins?.set(line, this.#nodes.splice(0));
      this.#parts = [];
      if (!this.isInCode) this.style = undefined;
    }
    this.#inView = false;
  }

  #isAtSpace(): boolean {
    return this.#text ? this.#text.endsWith(' ') : this.#parts.length === 0;
  }
}
