import * as z from 'zod';

/** The part of JSON Schema that every model provider accepts. */
export interface PublishedSchema {
  type?: string;
  description?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: PublishedSchema;
  properties?: Record<string, PublishedSchema>;
  required?: string[];
  anyOf?: PublishedSchema[];
}

type FullSchema = z.core.JSONSchema.JSONSchema;

/** An input's schema as clients see it: small and portable. The input itself is still checked against all its rules. */
export function publishedSchema(input: z.ZodObject): PublishedSchema & { type: 'object' } {
  return { ...reduce(z.toJSONSchema(input, { io: 'input' })), type: 'object' };
}

function reduce(full: FullSchema | boolean): PublishedSchema {
  if (typeof full === 'boolean') return {};
  const { description } = full;
  const choices = choicesOf(full)?.filter((choice) => choice.type !== 'null');
  if (choices) {
    const reduced = choices.map(reduce);
    return { ...(reduced.length === 1 ? reduced[0] : { anyOf: reduced }), ...(description && { description }) };
  }
  const { items = {}, properties, required = [] } = full;
  const schema: PublishedSchema = {
    type: typeof full.type === 'string' ? full.type : undefined,
    description,
    enum: full.const === undefined ? full.enum : [full.const],
    minimum: chosenBound(full.minimum),
    maximum: chosenBound(full.maximum),
    // Copilot refuses an array without `items`.
    items: full.type === 'array' ? reduce(Array.isArray(items) ? {} : items) : undefined,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, reduce(value)])),
    required: required.length > 0 ? required : undefined,
  };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}

function choicesOf(full: FullSchema): FullSchema[] | undefined {
  if (Array.isArray(full.type)) return full.type.map((type) => ({ ...full, type, description: undefined }));
  return full.anyOf ?? full.oneOf;
}

/** zod bounds every integer by the safe range, which tells a model nothing. */
function chosenBound(bound: number | undefined): number | undefined {
  return Math.abs(bound ?? 0) === Number.MAX_SAFE_INTEGER ? undefined : bound;
}
