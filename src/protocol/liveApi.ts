import type { Box, ElementId, Point } from './pageApi';

export interface Field {
  /** The caret's box where that is known, and else the field's. */
  box: Box;
  inputMode: string;
  isSecret: boolean;
}

export interface ListOption {
  /** Its place among all of the list's options, hidden ones too. */
  index: number;
  label: string;
  group?: string | undefined;
  isDisabled: boolean;
}

/** A popup that the browser draws outside the page, where no picture shows it. */
export type Picker = { box: Box; label: string } & (
  | { kind: 'list'; options: ListOption[]; selectedIndex: number }
  | { kind: 'value'; type: string; value: string; min: string; max: string; step: string }
);

export interface Copied {
  text: string;
  html: string;
}

export interface Pasted extends Copied {
  image?: { type: string; base64: string } | undefined;
}

/** The part of the page script that serves a person at the live view. */
export interface LiveApi {
  /** For a point over a frame, the frame element and the point inside it. */
  cursorAt(point: Point): { cursor: string } | { frame: ElementId; point: Point };
  /** It also starts to listen for a copy. */
  describeFocus(): { field?: Field | undefined; picker?: Picker | undefined };
  isPickerOpen(): boolean;
  /** Sets the control whose picker was last open. A list takes an option's index. */
  answerPicker(value: string): void;
  watchCopy(): void;
  /** Waits for a copy since `watchCopy`. What a script wrote to the clipboard cannot be read from here. */
  takeCopied(limitMs: number): Promise<Copied | 'unreadable' | null>;
  /** Gives the next paste event this content, in place of the browser's own clipboard. */
  preparePaste(pasted: Pasted): void;
  /** Whether the page left it to the browser to insert the text. */
  endPaste(): boolean;
}
