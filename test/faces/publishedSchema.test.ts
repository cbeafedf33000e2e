import { expect, test } from 'vitest';
import * as z from 'zod';
import { publishedSchema, type PublishedSchema } from '../../src/commands/publishedSchema';
import { COMMANDS } from '../../src/commands/registry';

const PORTABLE_KEYS = ['type', 'description', 'enum', 'minimum', 'maximum', 'items', 'properties', 'required', 'anyOf'];

function expectPortable(schema: PublishedSchema) {
  expect(PORTABLE_KEYS).toEqual(expect.arrayContaining(Object.keys(schema)));
  if (!schema.anyOf) expect(['object', 'array', 'string', 'number', 'integer', 'boolean']).toContain(schema.type);
  if (schema.type === 'array') expectPortable(schema.items as PublishedSchema);
  for (const part of [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? [])]) expectPortable(part);
}

test.each(COMMANDS.filter(({ ownerOnly }) => !ownerOnly))('$name publishes one plain, portable object', ({ input }) => {
  const schema = publishedSchema(input);
  expect(Object.keys(schema.properties ?? {})).toEqual(Object.keys(input.shape));
  expect(schema).not.toHaveProperty('anyOf');
  expectPortable(schema);
});

test('what providers refuse, or what says nothing, is left out', () => {
  const input = z.strictObject({
    count: z.int().positive().optional(),
    size: z.int().min(1).max(9).default(3),
    kind: z.literal('a'),
    note: z.string().nullable().describe('A note').optional(),
    either: z.union([z.string(), z.array(z.string())]).optional(),
    headers: z.record(z.string(), z.string()).optional(),
    steps: z.array(z.strictObject({ const: z.string().max(5) })).optional(),
  });
  expect(publishedSchema(input)).toStrictEqual({
    type: 'object',
    properties: {
      count: { type: 'integer' },
      size: { type: 'integer', minimum: 1, maximum: 9 },
      kind: { type: 'string', enum: ['a'] },
      note: { type: 'string', description: 'A note' },
      either: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
      headers: { type: 'object' },
      steps: {
        type: 'array',
        items: { type: 'object', properties: { const: { type: 'string' } }, required: ['const'] },
      },
    },
    required: ['kind'],
  });
});
