// What this script lends to the extraction bundle. A second copy of these modules would not know the closed shadow
// roots, listeners, ids and password fields that this one has learnt.
export { nextActivity } from './activity';
export { Camouflage } from './camouflage';
export { forgetClobbering } from './clobbering';
export { childrenOf, elementAt, lineageOf, shadowRootOf } from './flatTree';
export { generatedText } from './generatedText';
export { areasOf } from './imageMaps';
export { nameOf } from './names';
export { Refusal } from './refusal';
export { elementOf, idFor, verifiedElement } from './registry';
export { roleOf } from './roles';
export { clipsOverflow, drawsText, isSeen, isTransparent, look, placeOfText, sightOfPage } from './sight';
export { isSecret } from './states';
export { addStyleHints, mayGenerateText, refreshStyleHints } from './styleHints';
export { Walker } from './walker';
