import type { Box, ElementId, Identity, Point } from './pageApi';

/** Names an element to the element bundle alone. Unlike an id, giving one out changes no agent's ref. */
export type Handle = number;

export interface Named {
  handle: Handle;
  /** As in `div#cart.wide`. */
  tag: string;
}

/** The properties of one element that bring something about. */
export interface Blame extends Named {
  properties: string[];
  pseudo?: string | undefined;
}

export interface Overflow {
  culprit: Named;
  /** What is wrong with the culprit, as the rest of a sentence. */
  reason: string;
  side: 'left' | 'right' | 'bottom';
  /** Pixels past that edge of the viewport. */
  beyond: number;
  blames: Blame[];
  /** Further elements of the same tag and classes with the same fault. */
  alike: number;
}

export interface Cover {
  layer: Blame;
  isModal: boolean;
  controls: (Identity & { id: ElementId })[];
}

export interface LayoutSurvey {
  viewportWidth: number;
  pageWidth: number;
  hidesOverflow: boolean;
  hasViewportTag: boolean;
  overflows: Overflow[];
  covers: Cover[];
  /** Controls that there was no time to try. */
  untried: number;
  /** Only for one element: what else is the matter with it. */
  troubles: { text: string; blame: Blame }[];
}

/** What the cascade needs to know, and only the page can tell. */
export interface StyleFacts {
  longhands: Record<string, string[]>;
  writingMode: string;
  direction: string;
  animations: { name: string; properties: string[] }[];
}

/** What an element's opening tag may look like in its source. */
export interface Markup {
  name: string;
  attributes: [string, string][];
  text: string;
  /** Its place among the document's elements of this name. */
  ordinal: number;
  namesakes: number;
  documentUrl: string;
}

export const TREE_STEPS = ['parent', 'child', 'previous', 'next'] as const;
export type TreeStep = (typeof TREE_STEPS)[number];

export interface Outline extends Named {
  box: Box;
}

/** The bundle that explains elements. It joins the page script in a document's isolated world when first needed. */
export interface ElementApi {
  handleOfId(id: ElementId): Handle;
  /** Gives the element an id, so that it can have a ref. */
  identify(handle: Handle): Identity & { id: ElementId };
  outline(handle: Handle): Outline;
  /** For a point over a frame, also the frame's id and the point inside it. */
  outlineAt(point: Point): (Outline & { frame?: { id: ElementId; point: Point } }) | null;
  /** The same element where there is no other that way. */
  step(handle: Handle, step: TreeStep): Outline;
  markup(handle: Handle): Markup;
  /** The tags of its ancestors, nearest first. */
  ancestors(handle: Handle): string[];
  styleFacts(handle: Handle, properties: string[]): StyleFacts;
  computed(handle: Handle, pseudo: string | null, properties: string[]): Record<string, string>;
  survey(subject: Handle | null): LayoutSurvey;
}
