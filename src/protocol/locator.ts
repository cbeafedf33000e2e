import type { ElementId, Point } from './pageApi';

/** One link of a locator. It has one of `role`, `label`, `placeholder`, `testId`, `text` and `css`, as Playwright means them. */
export interface Query<Text = string> {
  role?: string | undefined;
  name?: Text | undefined;
  label?: Text | undefined;
  placeholder?: Text | undefined;
  testId?: Text | undefined;
  text?: Text | undefined;
  css?: Text | undefined;
  hasText?: Text | undefined;
  /** Texts match whole and by case. For `hasText`, that is the text of some element inside. */
  exact?: boolean | undefined;
  visible?: boolean | undefined;
  nth?: number | undefined;
  /** It finds a frame element, and the next link looks in that frame. */
  frame?: boolean | undefined;
}

export const TEXT_KEYS = ['name', 'label', 'placeholder', 'testId', 'text', 'css', 'hasText'] as const;

export interface FoundQuery extends Query {
  /** All of the text, where the query has only a part. A part of a secret could not be recognised without it. */
  whole?: string | undefined;
}

/** Each link looks inside what the one before it found. */
export type Locator<Text = string> = Query<Text>[];

export interface Description {
  /** It finds the element alone. Undefined if nothing can, as in a closed shadow root. */
  locator: FoundQuery[] | undefined;
  /** What it is called, to name a secret by. */
  name: string;
  kind: 'field' | 'list' | 'toggle' | 'control' | 'other';
  isSecret: boolean;
  isChecked: boolean;
  /** It listens for keys itself, so inserted text would pass it by. */
  needsKeys: boolean;
  /** A drawing lies over it and takes the pointer. */
  isCovered: boolean;
  /** A point to press, from its corner. Set only where its middle, which Playwright would press, belongs to another. */
  clearPosition?: Point | undefined;
  /** The labels of the options that were asked about, or else of all. */
  options?: string[] | undefined;
}

export interface PointDescription extends Description {
  id: ElementId;
  /** From the element's corner. Set where the place matters, as on a canvas. */
  position?: Point | undefined;
  /** What the pointer has to be on for the element to show. */
  revealer?: FoundQuery[] | undefined;
}

export const CHECK_STATES = [
  'visible',
  'hidden',
  'checked',
  'unchecked',
  'enabled',
  'disabled',
  'value',
  'text',
] as const;
export type CheckState = (typeof CHECK_STATES)[number];

/** Something that holds on a page. `value` goes with the states `value` and `text`. */
export interface Check<Text = string> {
  target: Locator<Text>;
  is: CheckState;
  value?: Text | undefined;
}

export interface FoundCheck extends Check {
  target: FoundQuery[];
}

/** The part of the page script that serves the record and its replay. */
export interface LocatorApi {
  describe(id: ElementId, choice: string | null): Description | null;
  /** For a point over a frame, the frame element and the point inside it. */
  describeAt(point: Point): PointDescription | { frame: ElementId; point: Point } | null;
  /**
   * The check that this text shows or does not, if that is so and can be said without doubt. With `wasElsewhere`, other
   * elements had the text a moment ago, and a test may come upon the page in that state.
   */
  checkOfText(text: string, is: 'visible' | 'hidden', wasElsewhere: boolean): FoundCheck | null;
  /** A dialog can be `hidden` once it has had a check that it shows. */
  checkOfControl(id: ElementId, is: CheckState): FoundCheck | null;
  /** The first few elements that a locator finds in this document. */
  resolve(locator: Locator): ElementId[];
  holds(check: Check): boolean;
  /** It only carries riders. */
  idle(): void;
}
