import type { PersonInput } from '../../../src/protocol/uiInput';
import { MAX_PASTE_CHARS } from '../../../src/protocol/uiWire';
import { modifiersOf } from './modifiers';

interface KeyboardOptions {
  send: (event: PersonInput) => void;
  onLeave: () => void;
  onProblem: (message: string) => void;
  signal: AbortSignal;
}

type KeyInput = Extract<PersonInput, { kind: 'key' }>;

const IS_MAC = navigator.userAgent.includes('Mac');

export function forwardKeyboard(canvas: HTMLElement, { send, onLeave, onProblem, signal }: KeyboardOptions): void {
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

  const paste = (event: ClipboardEvent): void => {
    if (document.activeElement !== canvas) return;
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (text.length > MAX_PASTE_CHARS) onProblem(`Nothing was pasted: the limit is ${MAX_PASTE_CHARS} characters.`);
    else if (text) send({ kind: 'text', text });
  };

  canvas.addEventListener('keydown', press, { signal });
  canvas.addEventListener('keyup', (event) => release(event.code, modifiersOf(event)), { signal });
  // Without focus no key is seen to come up, and the page would take it for held.
  canvas.addEventListener('blur', () => [...held.keys()].forEach((code) => release(code, 0)), { signal });
  document.addEventListener('paste', paste, { signal });
}

/** The letter pressed with Ctrl or Command. */
function shortcutOf(event: KeyboardEvent): string | undefined {
  return (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : undefined;
}

/** The command palette and Quick Open stay in reach. */
function isForEditor(event: KeyboardEvent): boolean {
  return event.key === 'F1' || shortcutOf(event) === 'p';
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
  if (letter === 'z') return event.shiftKey ? 'redo' : 'undo';
  return letter === 'a' ? 'selectAll' : undefined;
}
