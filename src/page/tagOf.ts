import { shorten } from '../protocol/shorten';

const MAX_CLASSES = 3;
const MAX_LENGTH = 70;

/** An element as a developer knows it: `div#cart.wide`. */
export function tagOf(element: Element): string {
  const id = element.getAttribute('id');
  const classes = (element.getAttribute('class') ?? '').split(/\s+/).filter(Boolean).slice(0, MAX_CLASSES);
  return shorten([element.localName + (id ? `#${id}` : ''), ...classes].join('.'), MAX_LENGTH);
}
