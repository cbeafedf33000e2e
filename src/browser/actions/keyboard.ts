import type { Protocol } from 'devtools-protocol';
import { stepGuardOf } from '../approvals/stepGuard';
import type { Turn } from '../turn';
import { keyNamed, keyOfCharacter, modifierBits, type Chord, type Key } from './keys';

type KeyEvent = Protocol.Input.DispatchKeyEventRequest;

/** On macOS these shortcuts belong to the system's menu, so the key must bring its command along. */
const MAC_COMMANDS: Record<string, string | undefined> = {
  a: 'selectAll',
  c: 'copy',
  v: 'paste',
  x: 'cut',
  z: 'undo',
  Z: 'redo',
};

export async function pressChord(turn: Turn, { modifiers, key }: Chord): Promise<void> {
  await stepGuardOf(turn)?.beforeKey({ modifiers, key });
  const held = (count: number): Key[] => modifiers.slice(0, count);
  return sendKeys(turn, [
    ...modifiers.map((modifier, index) => keyEvent('rawKeyDown', modifier, held(index + 1))),
    downEvent({ modifiers, key }),
    upEvent({ modifiers, key }),
    ...modifiers.map((modifier, index) => keyEvent('keyUp', modifier, held(index))).reverse(),
  ]);
}

/** Presses a key and leaves it down. The modifiers are down already. */
export async function holdKey(turn: Turn, chord: Chord): Promise<void> {
  await stepGuardOf(turn)?.beforeKey(chord);
  return sendKeys(turn, [downEvent(chord)]);
}

export function releaseKey(turn: Turn, chord: Chord): Promise<void> {
  return sendKeys(turn, [upEvent(chord)]);
}

function downEvent({ modifiers, key }: Chord): KeyEvent {
  const isShortcut = modifiers.some((modifier) => modifier.key !== 'Shift');
  const holdsMeta = process.platform === 'darwin' && modifiers.some((modifier) => modifier.key === 'Meta');
  const command = holdsMeta ? MAC_COMMANDS[key.key] : undefined;
  const down = keyEvent('rawKeyDown', key, [...modifiers, key]);
  if (key.text && !isShortcut) return { ...down, type: 'keyDown', text: key.text };
  return { ...down, commands: command ? [command] : [] };
}

function upEvent({ modifiers, key }: Chord): KeyEvent {
  return keyEvent('keyUp', key, key.needsShift ? [...modifiers, key] : modifiers);
}

export function pressKey(turn: Turn, name: string): Promise<void> {
  return pressChord(turn, { modifiers: [], key: keyNamed(name) });
}

export function splitCharacters(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

/** Types one character as a key. What no key could send comes as text, as it would from an input method. */
export function typeCharacter(turn: Turn, character: string): Promise<void> {
  if (character.length > 1 || character < ' ') return insertText(turn, character);
  return pressChord(turn, { modifiers: [], key: keyOfCharacter(character) });
}

/** Lets go of a character's key without pressing it, as an input method does after it has put text in. */
export function releaseKeyOf(turn: Turn, character: string): Promise<void> {
  return sendKeys(turn, [keyEvent('keyUp', keyOfCharacter(/[ -~]/.test(character) ? character : ' '), [])]);
}

export async function insertText(turn: Turn, text: string): Promise<void> {
  await stepGuardOf(turn)?.beforeText();
  return turn.act(() => turn.tab.cdp.send('Input.insertText', { text }));
}

/** Runs an editing command without the key that usually stands for it. */
export function runEditingCommand(turn: Turn, command: string): Promise<void> {
  const key = 'Unidentified';
  return sendKeys(turn, [
    { type: 'rawKeyDown', key, commands: [command] },
    { type: 'keyUp', key },
  ]);
}

function keyEvent(type: KeyEvent['type'], { key, code, keyCode }: Key, held: Key[]): KeyEvent {
  return { type, key, code, windowsVirtualKeyCode: keyCode, modifiers: modifierBits(held) };
}

function sendKeys(turn: Turn, events: KeyEvent[]): Promise<void> {
  return turn.act(() => Promise.all(events.map((event) => turn.tab.cdp.send('Input.dispatchKeyEvent', event))));
}
