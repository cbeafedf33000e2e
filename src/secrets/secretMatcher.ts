import { DIGIT_GAP, escapesOf, MIN_INFIX_LENGTH, WORD_END, WORD_START } from '../policy/typedPattern';

/** A longer pattern overflows the stack of V8's compiler. */
const MAX_PIECE_LENGTH = 120;
const HEAD_BYTES = 4;
const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const BASE64_VARIANTS: Record<string, string | undefined> = {
  '+': '[-+ ]|%2[Bb]',
  '/': String.raw`_|\\?/|%2[Ff]`,
};

/** One way to write a text, as the pattern of each of its characters in turn. */
interface Writing {
  units: string[];
  /** How many units stand for its first four characters. */
  headLength: number;
  isShort?: boolean;
}

/** Finds one value as it is, and as URLs, forms, JSON, HTML, hex and base64 write it. */
export class SecretMatcher {
  readonly #whole: RegExp[];
  readonly #wholeOrCut: RegExp[];

  /** `kept` is the pattern of texts that stay whole, whatever the value is. */
  constructor(value: string, kept = '(?!)') {
    const text = value.trim();
    const filler = /\s/.test(text) ? String.raw`[^\n…]` : String.raw`[^\s…]`;
    const groups = [
      { flags: 'iu', writings: [plainWriting(text), hexWriting(text)].flatMap(inPieces) },
      { flags: 'u', writings: bytesOf(text).flatMap(base64Writings).flatMap(inPieces) },
    ];
    this.#whole = groups.map(({ flags, writings }) => new RegExp(writings.map(wholePattern).join('|'), flags));
    this.#wholeOrCut = groups.map(({ flags, writings }) => {
      const patterns = [...writings.map(wholePattern), ...writings.map((writing) => cutPattern(writing, filler))];
      return new RegExp([`(${kept})`, ...patterns].join('|'), `g${flags}`);
    });
  }

  isIn(text: string): boolean {
    return this.#whole.some((pattern) => pattern.test(text));
  }

  replace(text: string, mask: string): string {
    const replacer = (_match: string, kept: string | undefined): string => kept ?? mask;
    return this.#wholeOrCut.reduce((masked, pattern) => masked.replace(pattern, replacer), text);
  }
}

function wholePattern({ units, isShort }: Writing): string {
  return isShort ? WORD_START + units.join('') + WORD_END : units.join('');
}

/**
 * A text that was cut short is known by its head alone. If the rest had to match too, a page could print guesses and
 * learn the value, a character at a time, from which of them get masked.
 */
function cutPattern({ units, headLength }: Writing, filler: string): string {
  return `${units.slice(0, headLength).join('')}${filler}{0,${units.length * 3}}(?=…)`;
}

function inPieces(writing: Writing): Writing[] {
  const { units } = writing;
  const count = Math.ceil(units.length / MAX_PIECE_LENGTH);
  const edge = (index: number): number => Math.round((units.length * index) / count);
  return Array.from({ length: count }, (_, index) => ({
    ...writing,
    units: units.slice(edge(index), edge(index + 1)),
  }));
}

function plainWriting(text: string): Writing {
  // Pages group the digits of a code or a card, and send them ungrouped.
  const isNumber = /^\d[\d -]{6,}\d$/.test(text);
  const characters = Array.from(isNumber ? text.replace(/\D/g, '') : text.replace(/ +/g, ' '));
  const units = characters.map((character, index) => {
    const spellings = `(?:${escapesOf(character).join('|')})`;
    if (isNumber) return (index > 0 ? DIGIT_GAP : '') + spellings;
    if (/[a-z\d]/i.test(character)) return spellings;
    // A snapshot writes a run of spaces as one. JSON may be inside JSON, or inside an address.
    return /\s/.test(character) ? `${spellings}{1,40}` : String.raw`(?:\\|%5c){0,3}${spellings}`;
  });
  return { units, headLength: HEAD_BYTES, isShort: characters.length < MIN_INFIX_LENGTH };
}

function hexWriting(text: string): Writing {
  const pairs = Buffer.from(text).toString('hex').match(/../g) ?? [];
  const units = pairs.map((pair, index) => (index > 0 ? String.raw`(?:[ :]|\\x)?${pair}` : pair));
  return { units, headLength: HEAD_BYTES };
}

/** What a page hands to `btoa`: the text itself, or the text within JSON, an address or a form. */
function bytesOf(text: string): Buffer[] {
  const inForm = new URLSearchParams([['', text]]).toString().slice(1);
  const texts = new Set([text, JSON.stringify(text).slice(1, -1), encodeURIComponent(text), inForm]);
  const isLatin1 = /[\x80-\xff]/.test(text) && !/[^ -\xff]/.test(text);
  return [...[...texts].map((each) => Buffer.from(each)), ...(isLatin1 ? [Buffer.from(text, 'latin1')] : [])];
}

/** Bytes can start at three places in a group of four characters. A character at an edge has only some bits of theirs. */
function base64Writings(bytes: Buffer): Writing[] {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return [0, 2, 4].map((unknownBits) => {
    const sextets = ('.'.repeat(unknownBits) + bits).match(/.{1,6}/g) ?? [];
    return { units: sextets.map(base64Unit), headLength: Math.floor((HEAD_BYTES * 8 + unknownBits) / 6) };
  });
}

/** `sextet` has a dot for each unknown bit at its start, and lacks those at its end. */
function base64Unit(sextet: string): string {
  const known = sextet.replaceAll('.', '');
  const start = sextet.length - known.length;
  const fits = (_character: string, index: number): boolean =>
    index.toString(2).padStart(6, '0').startsWith(known, start);
  const characters = known.length === 6 ? [BASE64.charAt(parseInt(known, 2))] : Array.from(BASE64).filter(fits);
  return `(?:${characters.map((character) => BASE64_VARIANTS[character] ?? character).join('|')})`;
}
