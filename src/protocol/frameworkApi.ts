// What the frameworks bundle finds in the page's own world. The page can change all of it, so the runtime checks it.

/** An index into the list of live objects that comes with the facts. */
type ObjectIndex = number;

interface KeptHandler {
  event: string;
  /** Who keeps it: React, Vue, Svelte, Preact, jQuery or an attribute. */
  keeper: string;
  handler: ObjectIndex;
}

/** The element, or something that its events pass through. */
export interface Holder {
  node: ObjectIndex;
  /** A tag, `document` or `window`. */
  label: string;
  /** Events of React's own tree reach it through a portal, and the browser's do not. */
  isBeyondPortal: boolean;
  isReacts: boolean;
  isReactRoot: boolean;
  hasJQueryTable: boolean;
  handlers: KeptHandler[];
  /** The code of its `onclick` and the like, by event. */
  attributes: Record<string, string>;
}

/** One tag in a component's source: the element's own, then its component's, and so on outwards. */
export interface Rendering {
  /** The component whose source holds the tag. */
  component?: string | undefined;
  file?: string | undefined;
  /** Both start at 1. */
  line?: number | undefined;
  column?: number | undefined;
  /** React 19 keeps a stack in place of a position. */
  stack?: string | undefined;
  /** Vue keeps no position, so the tag of this component has to be looked for. */
  tagName?: string | undefined;
}

export interface FrameworkFacts {
  holders: Holder[];
  framework?: string | undefined;
  renderings: Rendering[];
}
