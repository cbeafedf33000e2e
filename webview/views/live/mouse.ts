import type { PersonInput } from '../../../src/protocol/uiInput';
import { modifiersOf } from './modifiers';

interface MouseOptions {
  /** The page's size in its own CSS pixels. Read at each event. */
  page: { width: number; height: number };
  send: (event: PersonInput) => void;
  signal: AbortSignal;
}

/** In the order of `MouseEvent.button`, each with its bit in `MouseEvent.buttons`. */
const BUTTONS = [
  { name: 'left', bit: 1 },
  { name: 'middle', bit: 4 },
  { name: 'right', bit: 2 },
] as const;

const LINE_HEIGHT = 40;

export function forwardMouse(canvas: HTMLCanvasElement, { page, send, signal }: MouseOptions): void {
  let isPressed = false;

  const place = (event: MouseEvent): { x: number; y: number; modifiers: number } => {
    const box = canvas.getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) / box.width) * page.width,
      y: ((event.clientY - box.top) / box.height) * page.height,
      modifiers: modifiersOf(event),
    };
  };

  const press = (phase: 'down' | 'up', event: MouseEvent): void => {
    const button = BUTTONS[event.button]?.name;
    if (!button) return;
    isPressed = event.buttons !== 0;
    send({ kind: 'mouse', phase, ...place(event), button, buttons: event.buttons, clickCount: event.detail });
  };

  const move = (event: MouseEvent): void => {
    if (!isPressed && event.target !== canvas) return;
    const buttons = isPressed ? event.buttons : 0;
    const button = BUTTONS.find(({ bit }) => buttons & bit)?.name ?? 'none';
    send({ kind: 'mouse', phase: 'move', ...place(event), button, buttons, clickCount: 0 });
  };

  const turnWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // Indexed by `deltaMode`: pixels, lines, pages.
    const unit = [1, LINE_HEIGHT, page.height][event.deltaMode] ?? 1;
    send({ kind: 'wheel', ...place(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  };

  canvas.addEventListener('mousedown', (event) => press('down', event), { signal });
  canvas.addEventListener('wheel', turnWheel, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  // A drag that began on the picture goes on, and ends, outside it too.
  window.addEventListener('mousemove', move, { signal });
  window.addEventListener('mouseup', (event) => isPressed && press('up', event), { signal });
}
