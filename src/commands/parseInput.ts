import type * as z from 'zod';
// Reached as `z.core`, this would put all of zod's translations in the bundle.
import { toDotPath } from 'zod/v4/core';
import { TillerError } from '../protocol/errors';
import { mendInput } from './mendInput';

const ISSUES_SHOWN = 3;
/** JSON text can hold a lone step, and that step a number. */
const MENDING_ROUNDS = 3;

/** Refuses bad input by the name of the field. Values are never repeated, since they may be secret. */
export function parseInput<Schema extends z.ZodObject>(
  command: string,
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  let given = input ?? {};
  let parsed = schema.safeParse(given);
  for (let round = 0; !parsed.success && round < MENDING_ROUNDS; round++) {
    given = mendInput(given, parsed.error.issues) ?? {};
    parsed = schema.safeParse(given);
  }
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, ISSUES_SHOWN).map((issue) => {
    const field = toDotPath(issue.path);
    if (field) return `${field}: ${issue.message}`;
    return `${issue.message} (it takes ${Object.keys(schema.shape).join(', ')})`;
  });
  throw new TillerError('invalid_input', `Bad input for ${command}. ${problems.join('; ')}.`);
}
