import { stemmer } from 'stemmer';

/** Scripts that put no spaces between words, or join particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(
  String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}_]){1,80}(?:(?:\+\+|#)(?!\w))?`,
  'gu',
);
/** Between the parts of snake_case, camelCase, HTTPServer and sqlite3. */
const JOINT = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{3})(?=\p{N})/u;
const LATIN_ACCENTS = /(?<=[a-z])\p{M}+/gu;

const STOP_WORDS = new Set(
  `a an and are as at be been being but by can could did do does for from had has have how i if in into is it its me my
  of on or should so that the their them then there these they this to was we were what when where which who why will
  with would you your s t`.split(/\s+/),
);

/** The words of a text. An identifier counts whole and by its parts, and unspaced text by characters and their pairs. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  // Markdown's escapes would cut an identifier in two.
  for (const [word, unspaced] of text.normalize('NFKC').replaceAll('\\_', '_').matchAll(WORD)) {
    if (unspaced !== undefined) {
      let previous = '';
      for (const character of unspaced) {
        words.push(character);
        if (previous) words.push(previous + character);
        previous = character;
      }
      continue;
    }
    words.push(word);
    const parts = word.split(JOINT);
    if (parts.length > 1) words.push(...parts.filter(Boolean));
  }
  return words;
}

/** The form under which a word is found: lower case, without accents, and an English word by its stem. */
export function termOf(word: string): string {
  const plain = word.toLowerCase().normalize('NFD').replace(LATIN_ACCENTS, '').normalize('NFC');
  return /^[a-z]+$/.test(plain) ? stemmer(plain) : plain;
}

/** The terms that say what a query is about. Operators are for the search provider. */
export function termsOfQuery(query: string): string[] {
  const words = wordsOf(query.replace(/(^|\s)-?(site|filetype|inurl):\S+/gi, ' '));
  const telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return [...new Set((telling.length > 0 ? telling : words).map(termOf))];
}
