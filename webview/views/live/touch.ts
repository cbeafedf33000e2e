import type { PersonInput } from '../../../src/protocol/uiInput';
import { modifiersOf } from './modifiers';
import { pointOn, type Surface } from './surface';

type TouchInput = Extract<PersonInput, { kind: 'touch' }>;
type Finger = TouchInput['points'][number];

/** Fingers, and the mouse on a tab that has a touch screen. The page's browser makes taps and scrolling of them. */
export function forwardTouch(surface: Surface): void {
  const { canvas, keys, send, signal } = surface;
  const fingers = new Map<number, Finger>();

  const report = (phase: TouchInput['phase'], points: Finger[], event: PointerEvent): void =>
    send({ kind: 'touch', phase, points, modifiers: modifiersOf(event) });

  const start = (event: PointerEvent): void => {
    if (event.pointerType !== 'touch' && !(surface.hasTouch() && event.button === 0)) return;
    canvas.setPointerCapture(event.pointerId);
    const id = Math.max(-1, ...[...fingers.values()].map((finger) => finger.id)) + 1;
    fingers.set(event.pointerId, { id, ...pointOn(surface, event) });
    report('start', [...fingers.values()], event);
  };

  const move = (event: PointerEvent): void => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    fingers.set(event.pointerId, { ...finger, ...pointOn(surface, event) });
    report('move', [...fingers.values()], event);
  };

  const lift = (event: PointerEvent): void => {
    const finger = fingers.get(event.pointerId);
    fingers.delete(event.pointerId);
    if (finger) report('end', [finger], event);
  };

  /** The person's own browser has taken the gesture, to zoom the whole view. */
  const cancel = (event: PointerEvent): void => {
    if (!fingers.has(event.pointerId)) return;
    fingers.clear();
    report('cancel', [], event);
  };

  /** A tap would otherwise come again as a click. */
  const endTap = (event: TouchEvent): void => {
    if (event.cancelable) event.preventDefault();
    if (document.activeElement === keys) return;
    // The on-screen keyboard waits for the page to say that a field has the focus.
    keys.inputMode = 'none';
    keys.focus({ preventScroll: true });
  };

  canvas.addEventListener('pointerdown', start, { signal });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('pointerup', lift, { signal });
  canvas.addEventListener('pointercancel', cancel, { signal });
  canvas.addEventListener('touchend', endTap, { signal });
}
