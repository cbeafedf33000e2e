export const MASK = '[withheld]';

/** A shorter text is too common in any page to be told from a person's typing. */
export const MIN_MASKED_LENGTH = 4;
/** A text shorter than this is found only as a whole word. */
export const MIN_INFIX_LENGTH = 8;
const PIECE = /.{1,120}/gsu;

const ENTITIES: Record<string, string | undefined> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
/** A percent escape and a JSON escape end in a letter or a digit, and still end a word. */
export const WORD_START = String.raw`(?:(?<![a-z\d])|(?<=%[\da-f]{2}|\\[nrt]))`;
export const WORD_END = String.raw`(?![a-z\d])`;
export const DIGIT_GAP = '(?:[ +-]|%20)?';

/** The sources of patterns, for the flags `iu`, that find a text as it is and as URLs, JSON and HTML write it. */
export function typedPatterns(text: string): string[] {
  // Pages group the digits of a code or a card, and send them ungrouped.
  const digits = /^\d[\d -]*$/.test(text) ? text.replace(/\D/g, '') : '';
  const isNumber = digits.length >= MIN_MASKED_LENGTH;
  const pieces = (isNumber ? digits : text).match(PIECE) ?? [];
  return pieces.map((piece, index) => {
    const pattern = patternOf(piece, isNumber);
    if (Array.from(piece).length >= MIN_INFIX_LENGTH) return pattern;
    const previous = pieces[index - 1];
    if (previous === undefined) return WORD_START + pattern + WORD_END;
    // The short end of a long text is known by what comes before it.
    const lead = Array.from(previous).slice(-MIN_INFIX_LENGTH).join('');
    return `(?<=${patternOf(lead, isNumber)})${isNumber ? DIGIT_GAP : ''}${pattern}`;
  });
}

function patternOf(piece: string, isNumber: boolean): string {
  const characters = Array.from(piece, (character, index) => {
    const gap = isNumber && index > 0 ? DIGIT_GAP : '';
    // A reply may have cut the text short.
    const orCut = index >= MIN_MASKED_LENGTH ? '|(?=…)' : '';
    return `(?:${gap}(?:${spellingsOf(character).join('|')})${orCut})`;
  });
  return characters.join('');
}

function spellingsOf(character: string): string[] {
  return /[a-z\d]/i.test(character) ? [character] : escapesOf(character);
}

/** The patterns of a character itself, and of each escape for it. */
export function escapesOf(character: string): string[] {
  const code = character.codePointAt(0) ?? 0;
  const bytes = [...new TextEncoder().encode(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const entity = ENTITIES[character];
  return [
    // An address inside an address is encoded twice.
    bytes.map((byte) => `%(?:25)?${byte}`).join(''),
    units.map((unit) => String.raw`\\u${unit}`).join(''),
    `&#0*${code};|&#x0*${code.toString(16)};`,
    ...(entity ? [`&${entity};`] : []),
    ...(/\s/.test(character) ? [String.raw`\+|%2b|\s`] : []),
    // JSON and Markdown put a backslash before some characters.
    /[a-z\d]/i.test(character) ? character : String.raw`\\?\u{${code.toString(16)}}`,
  ];
}
