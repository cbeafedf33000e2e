import * as z from 'zod';
import type { Box } from './pageApi';

// Points and boxes here are in the CSS pixels of what the picture shows, from its top left corner.

const MAX_PICTURE_SIDE = 16_384;
const side = z.int().min(1).max(MAX_PICTURE_SIDE);

/** The room that a UI has for the picture, in the pixels of the person's display. */
export const pictureSizeSchema = z.strictObject({ width: side, height: side });

export type PictureSize = z.output<typeof pictureSizeSchema>;

/** What the live view must know of a page beside its picture. */
export type LiveEvent =
  /** An agent is about to act here. */
  { kind: 'acting'; box: Box };
