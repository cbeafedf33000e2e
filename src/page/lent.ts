// What this script lends to the bundles that join it. A second copy of these modules would not know the closed shadow
// roots, listeners, ids and password fields that this one has learnt.
export { whenSized } from './activity';
export { reaches } from './aim';
export { Camouflage } from './camouflage';
export { forgetClobbering } from './clobbering';
export {
  childElementsOf,
  childrenOf,
  elementAt,
  focusedElement,
  isWithin,
  lineageOf,
  parentOf,
  shadowRootOf,
} from './flatTree';
export { generatedText } from './generatedText';
export { intoFrame } from './geometry';
export { areasOf } from './imageMaps';
export { nameOf } from './names';
export { Refusal } from './refusal';
export { elementOf, identify, idFor, presentElement, verifiedElement } from './registry';
export { isFrame, roleOf, widgetRoleOf } from './roles';
export { rememberScroll, scrollersOf, scrollPointTo } from './scrolling';
export { clipsOverflow, drawsText, isSeen, isTransparent, look, placeOfText, sightOfPage } from './sight';
export { isPassword, isSecret, valueOf } from './states';
export { isBar } from './structure';
export { addStyleHints, mayGenerateText, refreshStyleHints } from './styleHints';
export { Walker } from './walker';
