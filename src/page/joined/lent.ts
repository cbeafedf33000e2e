import type * as Lent from '../lent';

/** The runtime starts this bundle with the page script's exports under this name. */
declare const tiller: { lent: typeof Lent };

export const { lent } = tiller;
