import { holdKey, releaseKey } from '../../browser/actions/keyboard';
import { keyNamed, keyOfCharacter, namesModifier, shifted, type Key } from '../../browser/actions/keys';
import { refuseKeysOnSecret } from '../../browser/secrets/keepWhole';
import type { Turn } from '../../browser/turn';

/** The keys that are down, by their characters. */
type Held = Map<string, Key>;

const RELEASE_ALL = '\ue000';
const run = (first: number, names: string): [string, string][] =>
  names.split(' ').map((name, index) => [String.fromCharCode(first + index), name]);

/** The standard gives named keys characters of private use. */
const NAMED = new Map([
  ...run(0xe003, 'Backspace Tab'),
  ...run(0xe006, 'Enter Enter Shift Control Alt'),
  ...run(0xe00c, 'Escape Space PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete ; ='),
  ...run(0xe01a, '0 1 2 3 4 5 6 7 8 9 * + , - . /'),
  ...run(0xe031, 'F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Meta'),
  ...run(
    0xe050,
    'Shift Control Alt Meta PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete',
  ),
  ...run(0x08, 'Backspace Tab Enter'),
]);
const UNTYPED = new Map([...run(0xe001, 'Cancel Help'), ...run(0xe005, 'Clear'), ...run(0xe00b, 'Pause')]);

function keyOf(character: string, held: Held): Key {
  const [name, untyped] = [NAMED.get(character), UNTYPED.get(character)];
  if (untyped) return { key: untyped, code: untyped, keyCode: 0 };
  if (name) return keyNamed(name);
  const holdsShift = modifiersIn(held).some(({ key }) => key === 'Shift');
  return keyOfCharacter(holdsShift ? shifted(character) : character);
}

export function modifiersIn(held: Held): Key[] {
  return [...held.values()].filter(({ key }) => namesModifier(key));
}

export async function keyDown(turn: Turn, held: Held, character: string): Promise<void> {
  const chord = { modifiers: modifiersIn(held), key: keyOf(character, held) };
  await refuseKeysOnSecret(turn, chord);
  await holdKey(turn, chord);
  held.set(character, chord.key);
}

export async function keyUp(turn: Turn, held: Held, character: string): Promise<void> {
  const key = held.get(character);
  held.delete(character);
  if (key) await releaseKey(turn, { modifiers: modifiersIn(held), key });
}

export async function releaseKeys(turn: Turn, held: Held): Promise<void> {
  for (const character of [...held.keys()].reverse()) await keyUp(turn, held, character);
}

/** A modifier stays down until it comes again, until the null key, or to the end. */
export async function typeKeys(turn: Turn, text: string): Promise<void> {
  const held: Held = new Map();
  for (const character of text.replaceAll('\r', '')) {
    const isModifier = namesModifier(NAMED.get(character) ?? '');
    if (character === RELEASE_ALL) {
      await releaseKeys(turn, held);
    } else if (isModifier) {
      await (held.has(character) ? keyUp : keyDown)(turn, held, character);
    } else {
      await keyDown(turn, held, character);
      await keyUp(turn, held, character);
    }
  }
  await releaseKeys(turn, held);
}
