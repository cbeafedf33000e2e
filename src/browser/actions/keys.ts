import { TillerError } from '../../protocol/errors';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  needsShift?: boolean;
}

export interface Chord {
  modifiers: Key[];
  key: Key;
}

/** As CDP counts them. */
const MODIFIER_BITS: Record<string, number | undefined> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

const NAMED_KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const ALIASES: Record<string, string> = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', del: 'Delete' },
  ...{ left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown', space: ' ', plus: '+' },
  controlormeta: process.platform === 'darwin' ? 'Meta' : 'Control',
};

/** The US layout's other keys: the character, the character with Shift, the code and the key code. */
const SYMBOL_KEYS: [string, string, string, number][] = [
  ...Array.from(')!@#$%^&*(', (upper, digit): [string, string, string, number] => [
    String(digit),
    upper,
    `Digit${digit}`,
    48 + digit,
  ]),
  [' ', '', 'Space', 32],
  [';', ':', 'Semicolon', 186],
  ['=', '+', 'Equal', 187],
  [',', '<', 'Comma', 188],
  ['-', '_', 'Minus', 189],
  ['.', '>', 'Period', 190],
  ['/', '?', 'Slash', 191],
  ['`', '~', 'Backquote', 192],
  ['[', '{', 'BracketLeft', 219],
  ['\\', '|', 'Backslash', 220],
  [']', '}', 'BracketRight', 221],
  ["'", '"', 'Quote', 222],
];

const NAMES = new Map([
  ...Object.keys(NAMED_KEY_CODES).map((name): [string, string] => [name.toLowerCase(), name]),
  ...Object.entries(ALIASES),
]);

export function keyOfCharacter(character: string): Key {
  const typed = { key: character, text: character };
  if (/^[a-z]$/i.test(character)) {
    const upper = character.toUpperCase();
    return { ...typed, code: `Key${upper}`, keyCode: upper.charCodeAt(0), needsShift: character === upper };
  }
  const [, upper, code = '', keyCode = 0] =
    SYMBOL_KEYS.find((symbol) => symbol[0] === character || symbol[1] === character) ?? [];
  return { ...typed, code, keyCode, needsShift: character === upper };
}

/** What the same key types with Shift. */
export function shifted(character: string): string {
  if (/^[a-z]$/.test(character)) return character.toUpperCase();
  return SYMBOL_KEYS.find(([plain]) => plain === character)?.[1] || character;
}

export function keyNamed(given: string): Key {
  const name = NAMES.get(given.toLowerCase()) ?? given;
  if (Array.from(name).length === 1) return keyOfCharacter(name);
  const keyCode = NAMES.has(given.toLowerCase()) ? NAMED_KEY_CODES[name] : undefined;
  if (keyCode === undefined) {
    throw new TillerError(
      'invalid_input',
      'That is no key. Give one such as Enter, ArrowDown, a or Control+A; use type for text.',
    );
  }
  return {
    key: name,
    code: namesModifier(name) ? `${name}Left` : name,
    keyCode,
    ...(name === 'Enter' && { text: '\r' }),
  };
}

/** Reads `Enter`, `Control+Shift+K` or `Control++`. */
export function parseChord(text: string): Chord {
  const names = text.length > 1 ? text.trim().split(/\s*\+\s*(?=.)/) : [text];
  const modifiers = names.slice(0, -1).map(keyNamed);
  if (!modifiers.every(({ key }) => namesModifier(key))) {
    throw new TillerError(
      'invalid_input',
      'Only Control, Shift, Alt and Meta can be held with a key. Use one step for each key.',
    );
  }
  const last = names.at(-1) ?? '';
  // People write Control+A for the A key, without meaning Shift.
  const holdsShift = modifiers.some(({ key }) => key === 'Shift');
  const isLetter = modifiers.length > 0 && /^[a-z]$/i.test(last);
  return { modifiers, key: keyNamed(isLetter ? (holdsShift ? last.toUpperCase() : last.toLowerCase()) : last) };
}

export function namesModifier(name: string): boolean {
  return MODIFIER_BITS[NAMES.get(name.toLowerCase()) ?? ''] !== undefined;
}

export function modifierBits(keys: readonly Key[]): number {
  return keys.reduce((bits, { key, needsShift }) => bits | (MODIFIER_BITS[needsShift ? 'Shift' : key] ?? 0), 0);
}
