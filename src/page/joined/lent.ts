import type * as Lent from '../lent';

/** The runtime starts this bundle with the page script's exports under this name. */
declare const tiller: { lent: typeof Lent };

/** A copy, since a bundle's exports are getters, which are slow in a loop over every element. */
export const lent = { ...tiller.lent };
