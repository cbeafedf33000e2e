import { modifiersOf } from './modifiers';
import { pointOn, type Surface } from './surface';

/** In the order of `MouseEvent.button`, each with its bit in `MouseEvent.buttons`. */
const BUTTONS = [
  { name: 'left', bit: 1 },
  { name: 'middle', bit: 4 },
  { name: 'right', bit: 2 },
] as const;

const LINE_HEIGHT = 40;

export function forwardMouse(surface: Surface): void {
  const { canvas, keys, send, signal } = surface;
  let isPressed = false;

  const place = (event: MouseEvent): { x: number; y: number; modifiers: number } => ({
    ...pointOn(surface, event),
    modifiers: modifiersOf(event),
  });

  const press = (phase: 'down' | 'up', event: MouseEvent): void => {
    const button = BUTTONS[event.button]?.name;
    if (!button) return;
    isPressed = event.buttons !== 0;
    send({ kind: 'mouse', phase, ...place(event), button, buttons: event.buttons, clickCount: event.detail });
  };

  const pressDown = (event: MouseEvent): void => {
    // The focus would go to the canvas and back, which releases every key that is held.
    event.preventDefault();
    keys.focus({ preventScroll: true });
    // On a touch screen the left button is a finger.
    if (!surface.hasTouch() || event.button !== 0) press('down', event);
  };

  const move = (event: MouseEvent): void => {
    if (!isPressed && (event.target !== canvas || surface.hasTouch())) return;
    const buttons = isPressed ? event.buttons : 0;
    const button = BUTTONS.find(({ bit }) => buttons & bit)?.name ?? 'none';
    send({ kind: 'mouse', phase: 'move', ...place(event), button, buttons, clickCount: 0 });
  };

  const turnWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // Indexed by `deltaMode`: pixels, lines, pages.
    const unit = [1, LINE_HEIGHT, surface.page().height][event.deltaMode] ?? 1;
    send({ kind: 'wheel', ...place(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  };

  canvas.addEventListener('mousedown', pressDown, { signal });
  canvas.addEventListener('wheel', turnWheel, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  // A drag that began on the picture goes on, and ends, outside it too.
  window.addEventListener('mousemove', move, { signal });
  window.addEventListener('mouseup', (event) => isPressed && press('up', event), { signal });
}
