import { TillerError } from '../protocol/errors';

/** Refuses an input that would have no effect on this use of a tool, since its caller expects one. */
export function refuseUnused(input: Record<string, unknown>, use: string, used: string[], among: string[]): void {
  const unused = among.find((key) => input[key] !== undefined && !used.includes(key));
  if (unused === undefined) return;
  throw new TillerError('invalid_input', `${unused} does not go with ${use}, which takes ${used.join(', ')}.`);
}
