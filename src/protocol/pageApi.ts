import type { ChallengeSurvey } from './challenge';
import type { ErrorCode } from './errors';
import type { LiveApi } from './liveApi';
import type { LocatorApi } from './locator';

/** An element's number inside one document. The runtime turns it into a ref. */
export type ElementId = number;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Identity {
  role: string;
  name: string;
}

export interface Control extends Identity {
  id: ElementId;
  value?: string;
  /** Visible text that the name leaves out. */
  shows?: string;
  /** Such as `disabled` or `checked`. */
  states?: string[];
  /** The choices of a native list. */
  options?: string[];
  moreOptions?: number;
}

export type Part = string | Control;

export interface PageLine {
  parts: Part[];
  /** `opening` names a region, frame or large control whose content follows. `note` is Tiller's own remark. */
  kind?: 'heading' | 'item' | 'row' | 'code' | 'opening' | 'note';
  /** A heading's rank, or how deep a list item is nested. */
  level?: number;
  /** A list item's number. */
  ordinal?: number;
  inView?: true;
  /** The frame element whose document belongs here. */
  frame?: ElementId;
}

export interface PageContent {
  url: string;
  title: string;
  lines: PageLine[];
  /** Elements that no longer exist, so that their refs can be forgotten. */
  released: ElementId[];
}

/** `click` needs the element itself under the pointer. `type` tolerates a field's own decorations. */
export type AimPurpose = 'click' | 'hover' | 'type';

export interface Aim extends Point {
  scrolled: boolean;
}

export interface ElementFacts extends Identity {
  /** How `fill` must treat it. */
  entry: 'text' | 'lines' | 'rich' | 'code' | 'picker' | 'list' | 'file' | 'none';
  value: string;
  checked: boolean | undefined;
  isVisible: boolean;
  isSecret: boolean;
  /** Its document's real origin, which an about:blank frame inherits. It is "null" in a sandbox. */
  origin: string;
  /** It listens for keys itself, or takes one character, so inserted text would pass it by. */
  needsKeys: boolean;
  maxLength: number | undefined;
  /** How many narrow fields like it stand in a row, from it on. */
  likeBoxes: number;
  /** It offers a `datalist`. */
  hasOwnList: boolean;
  /** A paragraph of a rich editor holds a line break as a character. */
  hasRawBreaks: boolean;
  /** Typing in it usually brings suggestions a moment later. */
  suggests: boolean;
  isReadOnly: boolean;
  isExpanded: boolean;
  takesDrops: boolean;
  /** It scrolls its own content up and down. */
  scrolls: boolean;
  /** Where a slider or spin button made of ARIA stands. */
  position: number | undefined;
}

export interface TextMatch extends Identity {
  id: ElementId;
  /** Lower is better: an exact name before a partial one, a control before plain text. */
  rank: number;
}

/** `blocked` and `moved` presses were held back. An `unseen` one never reached this document. */
export type PressOutcome = { result: 'landed' | 'moved' | 'unseen' } | { result: 'blocked'; blocker: string };

export interface Activity {
  /** The document changed since the watch began. */
  changed: boolean;
  /** How long ago it last changed. */
  quietMs: number;
  /** It changed during the last frame. */
  mutating: boolean;
  /** Something is still fading or sliding into place. */
  animating: boolean;
}

export interface ScrollOutcome {
  moved: boolean;
  /** How far along the scroller now is, from 0 to 100. */
  percent: number;
}

export type ScrollDirection = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';

/** Chromium copies nothing from a password field. */
export type FieldChoice = 'none' | 'copyable' | 'all';

/** What the script in each document's isolated world offers. Arguments and results are plain JSON. */
export interface PageApi extends LiveApi, LocatorApi {
  /** With the stamp of the last reading, a page that has stood still is not walked again. */
  read(root: ElementId | null, drawStamp: string | null): Promise<PageContent>;
  finishDrawing(): void;
  /** Reads the whole document as `read` would, but makes no id stale. */
  preview(): PageContent;
  /** Around all that a line of the last preview was written from. */
  boxOfLine(line: number): Box | null;
  /** How many of the closed shadow roots that it was handed are in the document. */
  countClosedRoots(): number;
  /** Whether a node has been added or removed since this was last asked. */
  takeTreeChange(): boolean;
  facts(id: ElementId): ElementFacts;
  /** Refuses an element that has gone, or whose role or name has changed. So does every call that aims or types. */
  verify(id: ElementId): void;
  findByText(text: string): TextMatch[];
  viewport(): { width: number; height: number };
  boxes(ids: ElementId[]): (Box | null)[];
  /** Scrolls until a point of the element is really on top, and returns it. */
  aim(id: ElementId, purpose: AimPurpose): Aim;
  /** Does the same for a point inside a frame element, and returns it in this document's coordinates. */
  aimThroughFrame(frame: ElementId, point: Point): Aim;
  /** Maps boxes inside a frame element to this document's coordinates, without scrolling. */
  boxesThroughFrame(frame: ElementId, boxes: (Box | null)[]): (Box | null)[];
  /** Holds back the next press unless it lands on the element. */
  guardPress(id: ElementId): void;
  /** `isLast`: the step sends no input after this click, so the wait for its frame may begin with it. */
  aimAndGuard(id: ElementId, isLast: boolean): Point;
  endGuard(): PressOutcome;
  focus(id: ElementId, select: 'all' | 'end' | 'keep'): void;
  aimAndFocus(id: ElementId, select: 'all' | 'end' | 'keep'): void;
  /** Verifies a field and gives its facts. With `mayFocus` it also selects a plain field's text, if that is in reach. */
  beginFill(id: ElementId, mayFocus: boolean): { field: ElementFacts; isFocused: boolean };
  /** A plain field's value, once it is no longer `old` or a moment has passed. */
  valueAfterInput(id: ElementId, old: string): Promise<string>;
  /** The focused element, which is a frame element if the focus is inside a frame. */
  focused(): { id: ElementId; isFrame: boolean } | null;
  /** The values of a field and of the text fields that follow it in its group. */
  valuesFrom(id: ElementId): string[];
  setPickerValue(id: ElementId, value: string): void;
  chooseOption(id: ElementId, value: string): void;
  /** The file input that the element is or stands for. */
  fileInput(id: ElementId): { id: ElementId; multiple: boolean } | null;
  scroll(id: ElementId | null, direction: ScrollDirection, pixels: number | null): ScrollOutcome;
  /** The part that the element is picked up by. */
  dragHandle(id: ElementId): ElementId;
  watchDrop(): void;
  /** Whether the document had a drop event since `watchDrop`. */
  endDropWatch(): boolean;
  showsNothing(): boolean;
  surveyChallenge(): ChallengeSurvey;
  /** The text of each field that has some, and is not withheld yet. */
  offerFields(): string[];
  /** From now on these fields of the last offer are treated as passwords are. */
  withholdFields(indexes: number[]): void;
  /** Draws the withheld fields as grey boxes, or as they were. */
  coverWithheld(isCovered: boolean): void;
  /** Replaces a field's text, if this document has that origin. Returns whether the field kept it as it is. */
  enterSecret(id: ElementId, text: string, boundOrigin: string): boolean;
  /** The text that the document draws, and that of these fields, with nothing withheld. */
  rawText(fields: FieldChoice): string;
  textsOf(ids: ElementId[]): string[];
  watchActivity(): void;
  /** Resolves after the next frame. */
  nextActivity(): Promise<Activity>;
}

export type PageReply = { value?: unknown } | { refusal: { code: ErrorCode; message: string } };
