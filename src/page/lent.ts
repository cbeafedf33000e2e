// What this script lends to the extraction bundle. A second copy of these modules would not know the closed shadow
// roots, listeners, ids and password fields that this one has learnt.
export { childrenOf, lineageOf, shadowRootOf } from './flatTree';
export { nameOf } from './names';
export { Refusal } from './refusal';
export { idFor, verifiedElement } from './registry';
export { roleOf } from './roles';
export { drawsText, isSeen, isTransparent, look, placeOfText, sightOfPage } from './sight';
export { isSecret } from './states';
export { Walker } from './walker';
