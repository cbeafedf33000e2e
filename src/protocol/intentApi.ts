import type { ElementId, Identity, Point } from './pageApi';

/** `line` and `lines` take text. A `choice` is an option of a list, and `other` has no role of its own. */
export type ControlKind = 'button' | 'link' | 'toggle' | 'choice' | 'line' | 'lines' | 'other';

export interface FieldValue {
  name: string;
  value: string;
  /** A password, or what a person typed. Its value is there only to notice a change. */
  isSecret: boolean;
  isHidden: boolean;
}

/** The form of a control; or, where there is none, the nearest part of the page that has fields. */
export interface FormFacts {
  /** Where the input would submit it. Absent if it would not. */
  submission?: { method: string; action: string } | undefined;
  isSearch: boolean;
  hasCard: boolean;
  hasFiles: boolean;
  /** A field of several lines has text. */
  hasMessage: boolean;
  values: FieldValue[];
}

/** What an input would reach, and all that hints at what it would set off. */
export interface Intent extends Identity {
  /** The same for as long as the element is. */
  handle: number;
  kind: ControlKind;
  /** What the control is called and shows. For a field, that of the buttons which Enter may stand for. */
  labels: string[];
  /** It is a link that only leads to another page. */
  onlyNavigates: boolean;
  /** The text of the row that it is in, which tells one "Delete" from the next. */
  row: string;
  form: FormFacts;
}

/** The input would go on into a frame. */
export interface Inside {
  frame: ElementId;
  point?: Point | undefined;
}

/** The bundle that joins a page's script before a step that may need an approval. It only looks. */
export interface IntentApi {
  atPoint(point: Point): Intent | Inside | null;
  atFocus(): Intent | Inside;
  atAccessKey(key: string): Intent | null;
  ofElement(id: ElementId): Intent;
  shownText(): string;
}
