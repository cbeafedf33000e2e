import type * as z from 'zod';
// Reached as `z.core`, this would put all of zod's translations in the bundle.
import { toDotPath } from 'zod/v4/core';

const ISSUES_SHOWN = 3;

/** The first faults of a file, each with its place, such as `tokens[0].name: it is missing`. It has no full stop. */
export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => [toDotPath(path), message.replace(/\.$/, '')].filter(Boolean).join(': '))
    .join('; ');
}
