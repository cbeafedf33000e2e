import * as z from 'zod';
import { isNodeReference } from './references';

const MAX_ACTIONS = 10_000;

const duration = z.number().min(0).nullish();
const origin = z.union([z.enum(['viewport', 'pointer']), z.custom<Record<string, unknown>>(isNodeReference)]);
const place = { x: z.number().default(0), y: z.number().default(0), origin: origin.default('viewport'), duration };
const oneKey = z
  .string()
  .refine((text) => [...new Intl.Segmenter().segment(text)].length === 1, 'expected one character');

const pause = z.object({ type: z.literal('pause'), duration });
const key = z.object({ type: z.enum(['keyDown', 'keyUp']), value: oneKey });
const press = z.object({ type: z.enum(['pointerDown', 'pointerUp']), button: z.int().min(0).max(4).default(0) });
const move = z.object({ type: z.literal('pointerMove'), ...place });
const cancel = z.object({ type: z.literal('pointerCancel') });
const scroll = z.object({ type: z.literal('scroll'), ...place, deltaX: z.number(), deltaY: z.number() });

const sourceOf = <Type extends string, Action extends z.ZodType>(
  type: Type,
  action: Action,
): z.ZodObject<{ type: z.ZodLiteral<Type>; id: z.ZodString; actions: z.ZodArray<Action> }> =>
  z.object({ type: z.literal(type), id: z.string(), actions: z.array(action).max(MAX_ACTIONS) });

const parameters = z.object({ pointerType: z.enum(['mouse', 'pen', 'touch']).default('mouse') }).prefault({});

export const actionsSchema = z.object({
  actions: z.array(
    z.discriminatedUnion('type', [
      sourceOf('none', pause),
      sourceOf('key', z.discriminatedUnion('type', [pause, key])),
      sourceOf('pointer', z.discriminatedUnion('type', [pause, press, move, cancel])).extend({ parameters }),
      sourceOf('wheel', z.discriminatedUnion('type', [pause, scroll])),
    ]),
  ),
});

export type InputSource = z.output<typeof actionsSchema>['actions'][number];
export type InputAction = InputSource['actions'][number];
export type PlacedAction = z.output<typeof move> | z.output<typeof scroll>;
