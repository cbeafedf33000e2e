import { lent } from '../joined/lent';
import { withoutUnseen } from '../text';
import type { SeenElement } from './seenTree';

const ADDRESSES = new Set(['href', 'src', 'action', 'formaction', 'poster', 'cite']);
/** Code, looks and drawing, which say nothing of the content. */
const NOISE = /^(on.+|style|srcdoc|srcset|sizes|nonce|d|points)$/;
/** Frameworks mirror a field's value in attributes of their own, so a password field keeps only these. */
const SAFE_ON_SECRETS = /^(type|name|id|class|placeholder|autocomplete|required|disabled|readonly|aria-label(ledby)?)$/;
const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];

/** Undefined for an address that leads nowhere, or that is the content itself. */
export function absoluteUrl(address: string | null | undefined): string | undefined {
  if (typeof address !== 'string') return undefined;
  try {
    const { href } = new URL(address, document.baseURI);
    return /^(javascript|data):/.test(href) ? undefined : href;
  } catch {
    return undefined;
  }
}

/** An element's attributes, with addresses absolute and a field's state as it is now. */
export function attributesOf(element: Element): SeenElement['attributes'] {
  const isSecret = lent.isSecret(element);
  const attributes: SeenElement['attributes'] = {};
  // Reading `attributes` would make a node of each.
  for (const name of element.getAttributeNames()) {
    if (NOISE.test(name) || (isSecret && !SAFE_ON_SECRETS.test(name))) continue;
    const value = element.getAttribute(name) ?? '';
    attributes[name] = ADDRESSES.has(name) ? absoluteUrl(value) : withoutUnseen(value);
  }
  if (element instanceof HTMLImageElement) attributes.src = sourceOf(element);
  if (element instanceof HTMLInputElement && !isSecret) {
    if (isTickable(element)) attributes.checked = element.checked ? '' : undefined;
    else attributes.value = withoutUnseen(element.value) || undefined;
  }
  return attributes;
}

/** What a person reads in a field. Undefined for any other element. */
export function shownValueOf(element: Element): string | undefined {
  if (lent.isSecret(element)) return '';
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (isTickable(element)) return element.checked ? '☑' : '☐';
  return element.files ? [...element.files].map(({ name }) => name).join(', ') : element.value;
}

function isTickable({ type }: HTMLInputElement): boolean {
  return type === 'checkbox' || type === 'radio';
}

/** Until it is scrolled to, a lazy image shows a placeholder and keeps its address elsewhere. */
function sourceOf(image: HTMLImageElement): string | undefined {
  const candidates = [...LAZY_SOURCES.map((name) => image.getAttribute(name)), image.currentSrc, image.src];
  return candidates.filter(Boolean).map(absoluteUrl).find(Boolean);
}
