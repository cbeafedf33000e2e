import type { ElementApi, Handle, LayoutSurvey } from '../../protocol/elementApi';
import { dispatcherOf } from '../joined/dispatcher';
import { lent } from '../joined/lent';
import { tagOf } from '../tagOf';
import { controlsOfPage, findCovers } from './covers';
import { connectedElement, elementOfHandle, handleOf } from './handles';
import { markupOf, outlineAt, outlineOf, stepFrom } from './outlines';
import { findOverflows, viewportWidth } from './overflows';
import { styleFactsOf } from './styleFacts';
import { troublesOf } from './troubles';

// The element bundle. It joins the page script in a document's isolated world when it is first needed.

/** Under the role and name that a snapshot gives it, so that it keeps any ref that an agent holds. */
function identify(element: Element): ReturnType<ElementApi['identify']> {
  const walker = new lent.Walker();
  walker.walk();
  const { role, name } = walker.controls.get(element) ?? lent.identify(element);
  // A control is known by the text beside it. An empty box would seem to hold that text.
  const isEmptyBox = role === 'text' && lent.nameOf(element, role).isBorrowed;
  return { id: lent.idFor(element, { role, name }), role, name: isEmptyBox ? '' : name };
}

function survey(handle: Handle | null): LayoutSurvey {
  const subject = handle === null ? undefined : elementOfHandle(handle);
  const roots = [...document.querySelectorAll('html, body')];
  return {
    viewportWidth: viewportWidth(),
    pageWidth: (document.scrollingElement ?? document.documentElement).scrollWidth,
    hidesOverflow: roots.some((root) => /hidden|clip/.test(getComputedStyle(root).overflowX)),
    hasViewportTag: document.querySelector('meta[name=viewport i]') !== null,
    overflows: findOverflows(subject),
    ...findCovers(subject ? new Map([[subject, identify(subject)]]) : controlsOfPage()),
    troubles: subject ? troublesOf(subject) : [],
  };
}

const api: { [Method in keyof ElementApi]: ElementApi[Method] } = {
  handleOfId: (id) => handleOf(lent.presentElement(id)),
  identify: (handle) => identify(elementOfHandle(handle)),
  outline: (handle) => outlineOf(elementOfHandle(handle)),
  outlineAt,
  step: (handle, step) => outlineOf(stepFrom(elementOfHandle(handle), step)),
  markup: (handle) => markupOf(elementOfHandle(handle)),
  ancestors: (handle) => [...lent.lineageOf(elementOfHandle(handle))].slice(1).map(tagOf),
  styleFacts: (handle, properties) => styleFactsOf(elementOfHandle(handle), properties),
  computed(handle, pseudo, properties) {
    const style = getComputedStyle(elementOfHandle(handle), pseudo);
    return Object.fromEntries(properties.map((property) => [property, style.getPropertyValue(property)]));
  },
  survey,
};

export const dispatch = dispatcherOf(api);

/** Nothing for an element that has left the page. */
export function objectOf(handle: Handle): Element | undefined {
  return connectedElement(handle);
}
