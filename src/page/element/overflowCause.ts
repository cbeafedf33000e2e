import type { Blame } from '../../protocol/elementApi';
import { lent } from '../joined/lent';
import { blame } from './handles';
import {
  declared,
  edgesOf,
  gridRigidity,
  hasFixedColumns,
  isUnwrappedRow,
  ownRigidity,
  px,
  SLACK,
  widestRigidIn,
  widthOf,
  type Rigidity,
} from './widths';

export interface Cause {
  element: Element;
  reason: string;
  blames: Blame[];
}

const MOVING = ['transform', 'translate', 'scale', 'rotate'];
const MARGINS = ['margin-left', 'margin-right'];
const PADDING = ['padding-left', 'padding-right', 'box-sizing'];

export function causeFrom({ element, reason, properties }: Omit<Rigidity, 'width'>): Cause {
  return { element, reason, blames: [blame(element, properties)] };
}

/** Why an element sticks out by `excess` pixels where its parent does not. The cause may lie in it or around it. */
export function causeOf(element: Element, excess: number, viewportWidth: number): Cause {
  const style = getComputedStyle(element);
  const parent = boxAround(element);
  const isPlaced = style.position === 'absolute' || style.position === 'fixed';
  const room = parent && !isPlaced ? widthOf(parent) - edgesOf(getComputedStyle(parent)) : viewportWidth;
  const width = widthOf(element);
  const own = (reason: string, properties: string[]): Cause => causeFrom({ element, reason, properties });

  const isMoved = MOVING.some((property) => style.getPropertyValue(property) !== 'none');
  const laidOutWidth = element instanceof HTMLElement ? element.offsetWidth : width;
  const isShifted = style.position === 'relative' && Math.abs(parseFloat(style.left)) >= excess - SLACK;
  if (laidOutWidth <= room + SLACK && (isPlaced || isMoved || isShifted)) {
    return own(`is ${px(width)} wide and is placed too far out`, [
      'left',
      'right',
      ...MOVING,
      'position',
      'width',
      ...MARGINS,
    ]);
  }
  const ofGrid = parent && !isPlaced ? gridCause(parent, room) : undefined;
  if (ofGrid) return ofGrid;
  if (width > room + SLACK) return whyWide(element, room);
  if (parent && isUnwrappedRow(getComputedStyle(parent))) return rowCause(parent, room);
  if (parent && style.display.startsWith('inline') && getComputedStyle(parent).whiteSpace.match(/^(nowrap|pre)$/)) {
    return causeFrom({ element: parent, reason: 'keeps its content on one line', properties: ['text-wrap-mode'] });
  }
  return own(`is ${px(width)} wide and is pushed out`, [...MARGINS, 'width', 'min-width', 'float']);
}

/** The nearest ancestor that gives its content a width. */
function boxAround(element: Element): Element | undefined {
  const ancestors = [...lent.lineageOf(element)].slice(1);
  return ancestors.find((ancestor) => !/^(contents|inline)$/.test(getComputedStyle(ancestor).display));
}

function whyWide(element: Element, room: number): Cause {
  const rigidity = ownRigidity(element);
  if (rigidity) return causeFrom(rigidity);
  const style = getComputedStyle(element);
  const width = widthOf(element);
  const own = (why: string, properties: string[]): Cause =>
    causeFrom({ element, reason: `is ${px(width)} wide${why}`, properties });

  const setWidth = declared(element, 'width');
  if (parseFloat(style.marginLeft) + parseFloat(style.marginRight) <= room - width + SLACK && setWidth === 'auto') {
    // The browser also reports a negative margin for a block that is merely too wide.
    if (MARGINS.some((margin) => declared(element, margin).startsWith('-'))) {
      return own(' by negative margins', MARGINS);
    }
  }
  const isTable = style.display.endsWith('table');
  if (setWidth.includes('%') && style.boxSizing === 'content-box' && width - edgesOf(style) <= room + SLACK) {
    return own(', as padding and border are added to its width', ['width', ...PADDING]);
  }
  if (setWidth.includes('%') && !isTable) return own('', ['width', 'min-width']);
  if (setWidth === 'max-content') return own('', ['width']);
  if (declared(element, 'min-width').match(/%|content/)) return own('', ['min-width']);

  const inner = widestRigidIn(element);
  const insets = edgesOf(style);
  if (inner && (inner.width + insets > room || inner.width > width * 0.75)) return stretching(inner, element);
  const ofGrid = gridCause(element, room);
  if (ofGrid) return ofGrid;
  const row = [element, ...lent.childElementsOf(element)].find((each) => isUnwrappedRow(getComputedStyle(each)));
  if (row) return rowCause(row, room);
  const cause = isTable
    ? own(', as its columns need that much', ['width', 'table-layout'])
    : own('', ['width', 'display']);
  return inner ? { ...cause, blames: [...cause.blames, blame(inner.element, inner.properties)] } : cause;
}

/** What scrolls by itself is not at fault: the item around it is, which is never narrower than its content. */
function stretching(inner: Rigidity, outer: Element): Cause {
  const lineage = [...lent.lineageOf(inner.element)];
  const between = lineage.slice(0, lineage.indexOf(outer));
  const parent = boxAround(outer);
  const isItem = parent && /(flex|grid)$/.test(getComputedStyle(parent).display);
  if (!isItem || between.every((each) => getComputedStyle(each).overflowX === 'visible')) return causeFrom(inner);
  return {
    element: outer,
    reason: `is ${px(widthOf(outer))} wide, as a flex or grid item without min-width: 0 grows with its content`,
    blames: [
      blame(outer, ['min-width', 'flex-grow', 'flex-basis']),
      blame(parent, ['display', 'grid-template-columns']),
      blame(inner.element, inner.properties),
    ],
  };
}

/** One wide item stretches its whole column, and every other item in it. */
function gridCause(grid: Element, room: number): Cause | undefined {
  const columns = gridRigidity(grid);
  if (!columns || columns.width <= room + SLACK) return undefined;
  const inner = widestRigidIn(grid);
  const item = inner && [...lent.lineageOf(inner.element)].find((each) => lent.parentOf(each) === grid);
  const isStretched = inner && item && inner.width > widthOf(item) * 0.75;
  if (!isStretched || (hasFixedColumns(grid) && inner.width < columns.width / 2)) return causeFrom(columns);
  const cause = stretching(inner, item);
  return cause.element === item && cause.blames.length > 1
    ? cause
    : { ...cause, blames: [...cause.blames, blame(grid, ['grid-template-columns'])] };
}

function rowCause(row: Element, room: number): Cause {
  const items = lent.childElementsOf(row).filter((item) => widthOf(item) > 0);
  const [widest] = items.toSorted((a, b) => widthOf(b) - widthOf(a));
  if (widest && widthOf(widest) > room + SLACK) return whyWide(widest, room);
  const rigidity = widest && (ownRigidity(widest) ?? widestRigidIn(widest));
  const ofRow = blame(row, ['display', 'flex-wrap', 'column-gap']);
  if (widest && rigidity && rigidity.width > room * 0.75) {
    const cause = stretching(rigidity, widest);
    return cause.blames.length > 1 ? cause : { ...cause, blames: [...cause.blames, ofRow] };
  }
  return {
    element: row,
    reason: `is a flex row that does not wrap, and its ${items.length} items do not fit in ${px(room)}`,
    blames: rigidity ? [ofRow, blame(rigidity.element, rigidity.properties)] : [ofRow],
  };
}
