import * as z from 'zod';
import type { Copied, Field, Picker } from './liveApi';
import type { Box } from './pageApi';
import { MAX_PICTURE_SIDE } from './uiWire';

// Points and boxes here are in the CSS pixels of what the picture shows, from its top left corner.

const side = z.int().min(1).max(MAX_PICTURE_SIDE);

/** The room that a UI has for the picture, in the pixels of the person's display. */
export const pictureSizeSchema = z.strictObject({ width: side, height: side, pixelRatio: z.number().positive() });

export type PictureSize = z.output<typeof pictureSizeSchema>;

/** The screen that a tab pretends to have. */
export interface ScreenView {
  device?: string | undefined;
  /** Undefined while the tab takes the size of a real window. */
  viewport?: { width: number; height: number } | undefined;
  /** Neither a device nor a size has been chosen. */
  isDefault: boolean;
  hasTouch: boolean;
}

/** What the live view must know of a page beside its picture. */
export type LiveEvent =
  /** An agent is about to act here. */
  | { kind: 'acting'; box: Box }
  /** A CSS keyword. */
  | { kind: 'cursor'; cursor: string }
  /** The text field that has the focus, if one has. */
  | { kind: 'focus'; field?: Field | undefined }
  | { kind: 'copied'; copied: Copied }
  | { kind: 'picker'; picker: Picker }
  | { kind: 'fileChooser'; multiple: boolean; accept: string; wantsFolder: boolean };
