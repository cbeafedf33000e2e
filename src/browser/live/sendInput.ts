import type { PersonInput } from '../../protocol/uiInput';
import { PRESS_FORCE } from '../actions/mouse';
import type { Turn } from '../turn';
import { paste } from './clipboard';
import { handOn } from './hand';
import { PersonDrag } from './personDrag';

type InputOf<Kind> = Extract<PersonInput, { kind: Kind }>;

const MOUSE_TYPES = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' } as const;
const TOUCH_TYPES = { start: 'touchStart', move: 'touchMove', end: 'touchEnd', cancel: 'touchCancel' } as const;
const NUMPAD_LOCATION = 3;

/** Resolves once the page has the event. Keys and clicks take different paths there, so wait before sending the next. */
export function sendInput(turn: Turn, event: PersonInput): Promise<unknown> {
  switch (event.kind) {
    case 'mouse':
      return sendMouse(turn, event);
    case 'wheel': {
      const { x, y, deltaX, deltaY, modifiers } = event;
      return turn.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x, y, deltaX, deltaY, modifiers });
    }
    case 'touch': {
      const { phase, points, modifiers } = event;
      return turn.send('Input.dispatchTouchEvent', { type: TOUCH_TYPES[phase], touchPoints: points, modifiers });
    }
    case 'key':
      return sendKey(turn, event);
    case 'compose': {
      const { text } = event;
      return turn.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
    case 'text':
      return turn.send('Input.insertText', { text: event.text });
    case 'paste':
      return paste(turn, event);
  }
}

async function sendMouse(turn: Turn, event: InputOf<'mouse'>): Promise<void> {
  const { phase, x, y, button, buttons, clickCount, modifiers } = event;
  const hand = handOn(turn.tab);
  const point = { x, y, modifiers };
  if (phase === 'move' && buttons === 0) endDrag(turn);
  if (phase === 'move' && (await hand.drag?.moveTo(turn, point))) return;
  if (phase !== 'move' && button === 'left') {
    try {
      if (phase === 'up' && (await hand.drag?.drop(turn, point))) return;
    } finally {
      endDrag(turn);
    }
    if (phase === 'down') hand.drag = new PersonDrag(turn.tab);
  }
  const force = buttons === 0 ? 0 : PRESS_FORCE;
  await turn.send('Input.dispatchMouseEvent', {
    type: MOUSE_TYPES[phase],
    ...point,
    button,
    buttons,
    clickCount,
    force,
  });
}

async function sendKey(turn: Turn, event: InputOf<'key'>): Promise<void> {
  const { phase, key, code, keyCode, location, repeat, text, command, modifiers } = event;
  if (key === 'Escape' && handOn(turn.tab).drag?.isCarrying) {
    endDrag(turn);
    return;
  }
  const downType = text ? 'keyDown' : 'rawKeyDown';
  await turn.send('Input.dispatchKeyEvent', {
    type: phase === 'down' ? downType : 'keyUp',
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    location,
    isKeypad: location === NUMPAD_LOCATION,
    autoRepeat: repeat,
    text,
    commands: command ? [command] : [],
    modifiers,
  });
}

function endDrag({ tab }: Turn): void {
  const hand = handOn(tab);
  hand.drag?.close();
  hand.drag = undefined;
}
