import { lent } from '../joined/lent';
import { descendantsOf } from './forms';

/** Clocks and countdowns, which change while any card waits. */
const TIMES = /\b\d{1,2}(?::\d\d){1,2}\b|\b\d+ ?(?:s|secs?|seconds?|mins?|minutes?)\b/g;

/** The text that the document draws, through shadow roots. An amount or a recipient is often in no field. */
export function shownText(): string {
  const drawn = descendantsOf(document.documentElement).filter(isDrawn);
  const texts = drawn.flatMap((element) => lent.childrenOf(element).filter((child) => child instanceof Text));
  const words = texts.map(({ data }) => data).join(' ');
  return words.replace(/\s+/g, ' ').replace(/ ?: ?/g, ':').replace(TIMES, '');
}

function isDrawn(element: Element): boolean {
  return element.checkVisibility() || getComputedStyle(element).display === 'contents';
}
