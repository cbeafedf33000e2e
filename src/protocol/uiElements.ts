import type { Box } from './pageApi';
import type { SourcePlace } from './sourcePlace';

/** The element under a person's pointer. `key` names it in later calls, and is no ref. */
export interface PointedElement {
  key: { frame: string; handle: number };
  tag: string;
  /** In the live picture. */
  box: Box;
}

export interface ElementBrief {
  /** As in `<button.buy> button "Buy" [e4]`. */
  title: string;
  component?: string | undefined;
  /** Where it is written, or else its handler or its strongest rule. Only ever a file of the workspace. */
  place?: SourcePlace | undefined;
  /** All that an agent needs to work on it, with the page's part marked as untrusted. */
  text: string;
  /** A PNG in base64 of the part that is on screen. */
  picture?: string | undefined;
}

/** From the UI to the editor around it, which attaches the element to a chat message and sends nothing. */
export interface ChatRequest {
  type: 'addToChat';
  brief: ElementBrief;
}
