import * as z from 'zod';
import { boxOutput, placeOutput } from './contentOutputs';

/** The structured fields of replies about an element's source, styles and layout. Which are there depends on the kind. */
export function elementOutput(): z.ZodRawShape {
  const text = z.string();
  const place = placeOutput();
  const rule = z.looseObject({
    place: place.optional(),
    selector: text,
    conditions: z.array(text),
    declarations: z.array(text),
  });
  const property = z.looseObject({
    values: z.array(text),
    winner: rule.optional(),
    overridden: z.array(rule),
    uses: z.array(rule),
  });
  const finding = z.object({
    kind: z.enum(['overflow', 'cover', 'other']),
    text,
    ref: text.optional(),
    rules: z.array(rule),
  });
  const fields = {
    element: z.object({ ref: text, role: text, name: text, tag: text }),
    framework: text,
    written: z.array(z.object({ component: text.optional(), place: place.optional() })),
    handlers: z.array(z.object({ events: z.array(text), on: text.optional(), keeper: text.optional(), place })),
    rules: z.array(rule),
    properties: z.array(property),
    findings: z.array(finding),
    viewportWidth: z.number(),
    pageWidth: z.number(),
    box: boxOutput(),
  };
  return z.object(fields).partial().shape;
}
