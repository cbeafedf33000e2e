import type { VNode } from 'preact';
import { MAX_SHARE, MIN_SHARE, withinLimits } from './layout';

const KEY_STEP = 5;

interface Props {
  share: number;
  isBeside: boolean;
  onResize: (share: number) => void;
}

/** The drawer's edge, which a pointer drags and arrow keys move. */
export function Sash({ share, isBeside, onResize }: Props): VNode {
  const drag = ({ clientX, clientY, pointerId }: PointerEvent, sash: HTMLElement): void => {
    const whole = sash.closest('.workspace')?.getBoundingClientRect();
    if (!whole || !sash.hasPointerCapture(pointerId)) return;
    const part = isBeside ? (whole.right - clientX) / whole.width : (whole.bottom - clientY) / whole.height;
    onResize(withinLimits(part * 100));
  };
  const press = (event: KeyboardEvent): void => {
    const [grow, shrink] = isBeside ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown'];
    const to = { [grow]: share + KEY_STEP, [shrink]: share - KEY_STEP, Home: MIN_SHARE, End: MAX_SHARE }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    onResize(withinLimits(to));
  };
  return (
    <div
      class="sash"
      role="separator"
      tabIndex={0}
      aria-label="Resize the Views"
      aria-orientation={isBeside ? 'vertical' : 'horizontal'}
      aria-valuemin={MIN_SHARE}
      aria-valuemax={MAX_SHARE}
      aria-valuenow={Math.round(share)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => drag(event, event.currentTarget)}
      onKeyDown={press}
    />
  );
}
