import * as z from 'zod';
import { MAX_LISTED_DOMAINS, rulesOf, type WrittenLists } from '../policy/domainRules';
import { TillerError } from '../protocol/errors';

const domains = z.array(z.string().max(300)).max(MAX_LISTED_DOMAINS).optional();

export const domainLists = { allow: domains, deny: domains };

/** Refuses lists that are wrong, or that the action would ignore, before anything is opened for them. */
export function checkLists(action: string, opening: string, lists: WrittenLists): void {
  const isGiven = rulesOf('', lists, 'invalid_input').length > 0;
  if (action === 'narrow' && !isGiven) throw new TillerError('invalid_input', 'narrow needs domains in allow or deny.');
  if (isGiven && action !== 'narrow' && action !== opening) {
    throw new TillerError('invalid_input', `allow and deny go with ${opening} or narrow.`);
  }
}
