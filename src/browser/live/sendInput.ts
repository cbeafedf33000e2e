import type { PersonInput } from '../../protocol/uiInput';
import type { Turn } from '../turn';

const MOUSE_TYPES = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' } as const;
const NUMPAD_LOCATION = 3;

/** Resolves once the page has the event. Keys and clicks take different paths there, so wait before sending the next. */
export function sendInput(turn: Turn, event: PersonInput): Promise<unknown> {
  switch (event.kind) {
    case 'mouse': {
      const { phase, x, y, button, buttons, clickCount, modifiers } = event;
      const type = MOUSE_TYPES[phase];
      return turn.send('Input.dispatchMouseEvent', { type, x, y, button, buttons, clickCount, modifiers });
    }
    case 'wheel': {
      const { x, y, deltaX, deltaY, modifiers } = event;
      return turn.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x, y, deltaX, deltaY, modifiers });
    }
    case 'key': {
      const { phase, key, code, keyCode, location, repeat, text, command, modifiers } = event;
      const downType = text ? 'keyDown' : 'rawKeyDown';
      return turn.send('Input.dispatchKeyEvent', {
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
    case 'text':
      return turn.send('Input.insertText', { text: event.text });
  }
}
