import type { LayoutSurvey } from '../../protocol/elementApi';
import { lent } from '../joined/lent';
import { tagOf } from '../tagOf';
import { blame } from './handles';
import { px, SLACK } from './widths';

type Trouble = LayoutSurvey['troubles'][number];

const SIZE = ['width', 'max-width', 'height', 'max-height'];

/** What keeps one element from being seen whole or used, apart from the viewport's edge and covers. */
export function troublesOf(element: Element): Trouble[] {
  const lineage = [...lent.lineageOf(element)];
  const by = (holder: Element): string => (holder === element ? '' : ` by <${tagOf(holder)}>`);
  const where = (property: string, test: RegExp, text: string): Trouble[] => {
    const holder = lineage.findLast((each) => test.test(getComputedStyle(each).getPropertyValue(property)));
    return holder ? [{ text: text + by(holder), blame: blame(holder, [property]) }] : [];
  };
  const undisplayed = where('display', /^none$/, 'It is not displayed');
  if (undisplayed.length > 0) return undisplayed;
  const style = getComputedStyle(element);
  return [
    ...(style.visibility === 'visible' ? [] : where('visibility', /hidden|collapse/, 'It is made invisible')),
    ...where('opacity', /^0$/, 'It is made transparent'),
    ...(style.pointerEvents === 'none' ? where('pointer-events', /^none$/, 'It is made to ignore the pointer') : []),
    ...clipping(element),
    ...spilling(element, style),
  ];
}

function clipping(element: Element): Trouble[] {
  const box = element.getBoundingClientRect();
  return lent.scrollersOf(element).flatMap((holder) => {
    if (holder === document.scrollingElement) return [];
    const { overflowX, overflowY } = getComputedStyle(holder);
    const window = holder.getBoundingClientRect();
    const across = /hidden|clip/.test(overflowX) ? Math.max(box.right - window.right, window.left - box.left) : 0;
    const down = /hidden|clip/.test(overflowY) ? Math.max(box.bottom - window.bottom, window.top - box.top) : 0;
    const lost = Math.min(Math.max(across, down), across > down ? box.width : box.height);
    if (lost <= SLACK) return [];
    const text = `${px(lost)} of its ${across > down ? 'width' : 'height'} is cut off by <${tagOf(holder)}>`;
    return [{ text, blame: blame(holder, ['overflow-x', 'overflow-y', ...SIZE]) }];
  });
}

function spilling(element: Element, style: CSSStyleDeclaration): Trouble[] {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
  if (clientWidth === 0 || element === document.scrollingElement) return [];
  // Letters often reach a little past a tight line.
  const isTaller = scrollHeight - clientHeight > parseFloat(style.fontSize) / 2;
  const isWider = scrollWidth - clientWidth > SLACK;
  if (!isWider && !isTaller) return [];
  const overflow = isWider ? style.overflowX : style.overflowY;
  const fate = /auto|scroll/.test(overflow) ? 'scrolls' : overflow === 'visible' ? 'spills out' : 'is cut off';
  const text = `Its content of ${scrollWidth}x${scrollHeight} ${fate}`;
  return [{ text, blame: blame(element, [...SIZE, 'overflow-x', 'overflow-y', 'text-wrap-mode']) }];
}
