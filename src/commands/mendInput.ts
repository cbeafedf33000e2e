import type * as z from 'zod';
import { parseJson } from '../store/plainFiles';

const SYNONYMS: Record<string, string | undefined> = { jpg: 'jpeg', warn: 'warning', md: 'markdown' };

type Holder = Record<PropertyKey, unknown>;

/**
 * Models slip in a few ways that leave no doubt of what they mean: a number for a text, null for nothing, a list as
 * JSON text or as its only item. Returns a copy with the faulted places mended.
 */
export function mendInput(input: unknown, issues: readonly z.core.$ZodIssue[]): unknown {
  const copy: unknown = structuredClone(input);
  for (const issue of issues) {
    const key = issue.path.at(-1);
    const holder = issue.path.slice(0, -1).reduce((outer, step) => (isHolder(outer) ? outer[step] : undefined), copy);
    if (key !== undefined && isHolder(holder)) holder[key] = mend(holder[key], issue);
  }
  return copy;
}

function mend(value: unknown, issue: z.core.$ZodIssue): unknown {
  if (value === null) return undefined;
  if (issue.code === 'invalid_value' && typeof value === 'string') {
    const word = value.toLowerCase();
    const meant = [word, SYNONYMS[word]];
    return issue.values.find((known) => meant.includes(String(known).toLowerCase())) ?? value;
  }
  if (issue.code !== 'invalid_type') return value;
  if (issue.expected === 'string') {
    return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  }
  if (typeof value === 'string') return parseJson(value) ?? value;
  return issue.expected === 'array' && isHolder(value) ? [value] : value;
}

function isHolder(value: unknown): value is Holder {
  return typeof value === 'object' && value !== null;
}
