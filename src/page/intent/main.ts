import type { Inside, IntentApi } from '../../protocol/intentApi';
import type { Point } from '../../protocol/pageApi';
import { dispatcherOf } from '../joined/dispatcher';
import { lent } from '../joined/lent';
import { intentOf } from './intentOf';
import { shownText } from './shownText';

// The intent bundle. It joins the page script in a document's isolated world when a step there may need an approval.

function inside(frame: Element, point?: Point): Inside {
  return { frame: lent.idFor(frame, lent.identify(frame)), point: point && lent.intoFrame(frame, point) };
}

const api: { [Method in keyof IntentApi]: IntentApi[Method] } = {
  atPoint(point) {
    const hit = lent.elementAt(point);
    if (!hit) return null;
    return lent.isFrame(hit) ? inside(hit, point) : intentOf(hit, 'pointer');
  },
  atFocus() {
    const focused = lent.focusedElement() ?? document.documentElement;
    return lent.isFrame(focused) ? inside(focused) : intentOf(focused, 'keys');
  },
  atAccessKey(key) {
    const element = document.querySelector(`[accesskey~="${CSS.escape(key)}" i]`);
    return element && intentOf(element, 'pointer');
  },
  ofElement: (id) => intentOf(lent.verifiedElement(id), 'pointer'),
  shownText,
};

export const dispatch = dispatcherOf(api);
