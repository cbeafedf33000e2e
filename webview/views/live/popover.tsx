import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Box } from '../../../src/protocol/pageApi';
import type { PageSize } from './geometry';

interface Props {
  box: Box;
  page: PageSize;
  canvasRef: RefObject<HTMLCanvasElement | null>;
  onClose: () => void;
  children: ComponentChildren;
}

/** Opens under a box of the page, or above it for want of room. Escape or a press outside closes it. */
export function Popover({ box, page, canvasRef, onClose, children }: Props): VNode {
  const popover = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const own = popover.current;
    const room = own?.parentElement?.getBoundingClientRect();
    const picture = canvasRef.current?.getBoundingClientRect();
    if (!own || !room || !picture) return;
    const scale = picture.width / page.width;
    own.style.minWidth = `${Math.min(box.width * scale, room.width)}px`;
    const left = picture.left - room.left + box.x * scale;
    const top = picture.top - room.top + box.y * scale;
    const below = top + box.height * scale;
    own.style.left = `${Math.max(0, Math.min(left, room.width - own.offsetWidth))}px`;
    own.style.top = `${Math.max(0, below + own.offsetHeight <= room.height ? below : top - own.offsetHeight)}px`;
  }, [box, page]);
  const closeFromOutside = (event: MouseEvent): void => {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    onClose();
  };
  return (
    <div class="popover-layer" onMouseDown={closeFromOutside} onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <div class="popover" ref={popover}>
        {children}
      </div>
    </div>
  );
}
