import * as z from 'zod';
import { MAX_PASTE_CHARS, MAX_PASTE_IMAGE_BYTES } from './uiWire';

/** The bits of `modifiers`, as CDP numbers them. */
const modifiers = z.int().min(0).max(15);
/** In the page's CSS pixels. */
const point = { x: z.number(), y: z.number() };
const text = z.string().max(MAX_PASTE_CHARS);
const MAX_TOUCH_POINTS = 16;

/** One thing that a person does to a page through the live view. */
export const personInputSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('mouse'),
    phase: z.enum(['move', 'down', 'up']),
    ...point,
    button: z.enum(['none', 'left', 'middle', 'right']),
    /** The buttons held, as in a DOM event. */
    buttons: z.int().min(0).max(31),
    clickCount: z.int().min(0),
    modifiers,
  }),
  z.strictObject({ kind: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number(), modifiers }),
  z.strictObject({
    kind: z.literal('key'),
    phase: z.enum(['down', 'up']),
    key: z.string().max(64),
    code: z.string().max(64),
    keyCode: z.int(),
    location: z.int().min(0).max(3),
    repeat: z.boolean(),
    /** What the key types, if anything. */
    text: z.string().max(3),
    /** What a macOS shortcut means. Chromium leaves that to the system's menus, which a page here does not have. */
    command: z.enum(['selectAll', 'undo', 'redo', 'copy', 'cut']).optional(),
    modifiers,
  }),
  z.strictObject({
    kind: z.literal('touch'),
    phase: z.enum(['start', 'move', 'end', 'cancel']),
    /** The fingers that are down. For `end`, those that have lifted. */
    points: z.array(z.strictObject({ id: z.int().min(0), ...point })).max(MAX_TOUCH_POINTS),
    modifiers,
  }),
  /** What an input method shows so far. `text` commits it, and an empty one takes it back. */
  z.strictObject({ kind: z.literal('compose'), text }),
  z.strictObject({ kind: z.literal('text'), text }),
  z.strictObject({
    kind: z.literal('paste'),
    text,
    html: text,
    image: z.strictObject({ type: z.string().max(100), base64: z.base64().max(MAX_PASTE_IMAGE_BYTES * 2) }).optional(),
  }),
]);

export type PersonInput = z.output<typeof personInputSchema>;
