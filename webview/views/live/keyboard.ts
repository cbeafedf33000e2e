import type { PersonInput } from '../../../src/protocol/uiInput';
import { modifiersOf } from './modifiers';
import type { Surface } from './surface';

type KeyInput = Extract<PersonInput, { kind: 'key' }>;

const IS_MAC = navigator.userAgent.includes('Mac');
const INPUT_METHOD_KEY_CODE = 229;
const MAC_COMMANDS: Record<string, KeyInput['command']> = { a: 'selectAll', c: 'copy', x: 'cut', z: 'undo' };

export function forwardKeyboard({ keys, send, signal }: Surface, onLeave: () => void): void {
  const held = new Map<string, KeyInput>();

  const release = (code: string, modifiers: number): void => {
    const down = held.get(code);
    held.delete(code);
    if (down) send({ ...down, phase: 'up', repeat: false, text: '', command: undefined, modifiers });
  };

  const press = (event: KeyboardEvent): void => {
    if (isForEditor(event)) return;
    // The editor would otherwise run its own shortcut too.
    event.stopPropagation();
    if (isForInputMethod(event)) return;
    // Left to the browser, which answers with a paste event.
    if (shortcutOf(event) === 'v' || (event.shiftKey && event.key === 'Insert')) return;
    event.preventDefault();
    if (shortcutOf(event) === 'l' || (event.shiftKey && event.key === 'Escape')) {
      onLeave();
      return;
    }
    const input = toKeyInput(event);
    held.set(event.code, input);
    send(input);
  };

  keys.addEventListener('keydown', press, { signal });
  keys.addEventListener('keyup', (event) => release(event.code, modifiersOf(event)), { signal });
  // Without focus no key is seen to come up, and the page would take it for held.
  keys.addEventListener('blur', () => [...held.keys()].forEach((code) => release(code, 0)), { signal });
}

/** The letter pressed with Ctrl or Command. */
function shortcutOf(event: KeyboardEvent): string | undefined {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- With a Cyrillic or Greek layout, only it names the shortcut.
  const letter = String.fromCharCode(event.keyCode);
  return (/[A-Z]/.test(letter) ? letter : event.key).toLowerCase();
}

/** The command palette and Quick Open stay in reach. */
function isForEditor(event: KeyboardEvent): boolean {
  return event.key === 'F1' || shortcutOf(event) === 'p';
}

/** What such a key makes arrives as a composition or an edit. */
function isForInputMethod(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else marks the key that starts a composition.
  return event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE || ['Dead', 'Unidentified'].includes(event.key);
}

function toKeyInput(event: KeyboardEvent): KeyInput {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Chromium's editing keys, and many pages, go by keyCode.
  const { key, code, keyCode, location, repeat } = event;
  const typing = { text: textOf(event), command: macCommandOf(event), modifiers: modifiersOf(event) };
  return { kind: 'key', phase: 'down', key, code, keyCode, location, repeat, ...typing };
}

function textOf(event: KeyboardEvent): string {
  // Windows reports AltGr as Ctrl with Alt, and on macOS Option types characters.
  const isThirdLevel = event.getModifierState('AltGraph') || (IS_MAC && !event.ctrlKey);
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !isThirdLevel)) return '';
  if (event.key === 'Enter') return '\r';
  return /^.$/u.test(event.key) ? event.key : '';
}

function macCommandOf(event: KeyboardEvent): KeyInput['command'] {
  const letter = event.metaKey ? shortcutOf(event) : undefined;
  return letter === 'z' && event.shiftKey ? 'redo' : MAC_COMMANDS[letter ?? ''];
}
