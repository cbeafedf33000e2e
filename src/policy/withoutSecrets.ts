export const HIDDEN = '•••';

const URL_IN_TEXT = /(?:\b[a-z]{2,12}:\/\/|(?<![^\s"(])\/)[^\s"]+/gi;
const LABELLED = /((?:password|passwd|secret|token|api[ _-]?key)"? ?[:=] ?"?|\b(?:Bearer|Basic) (?=\S{8}))[^\s"&]+/gi;
const LONG_WORD = /[\w+=-]{16,}/g;
const MAX_SECRET_LENGTH = 1000;
const MIN_TELLING_LENGTH = 3;
const MIN_DIGIT_EDGES = 3;
const MIN_CASE_EDGES = 5;

/**
 * Text that is fit to keep. Hidden are the `known` secrets, whatever is labelled as a secret or looks like a token, and
 * the credentials, query values and fragment of an address.
 */
export function withoutSecrets(text: string, known: Iterable<string> = []): string {
  let kept = text;
  // The longest go first, or one that holds another would be left in part.
  for (const secret of [...known].filter(Boolean).sort((a, b) => b.length - a.length)) {
    for (const form of formsOf(secret.slice(0, MAX_SECRET_LENGTH))) {
      kept = withoutStartOf(form, kept.replaceAll(form, HIDDEN));
    }
  }
  return kept
    .replace(URL_IN_TEXT, bareUrl)
    .replace(LABELLED, `$1${HIDDEN}`)
    .replace(LONG_WORD, (word) => (looksRandom(word) ? HIDDEN : word));
}

/** An address without its credentials, its query's values and its fragment, unless that is a plain route. */
export function bareUrl(url: string): string {
  const [, place = '', query = '', fragment = ''] = /^([^?#]*)([^#]*)(.*)$/s.exec(url) ?? [];
  const names = query.replace(/([?&][^&=]*=)[^&]*|([?&])[^&]+/g, `$1$2${HIDDEN}`);
  const route = /^(#[\w/-]*)?$/.test(fragment) ? fragment : `#${HIDDEN}`;
  return place.replace(/^(\w+:\/\/)?[^/]*@/, '$1') + names + route;
}

/** A text that was shortened may end in the middle of a secret. */
function withoutStartOf(secret: string, text: string): string {
  const start = secret.slice(0, MIN_TELLING_LENGTH);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    const cut = text.indexOf('…', at);
    if (cut < 0) break;
    if (secret.startsWith(text.slice(at, cut))) return text.slice(0, at) + HIDDEN + text.slice(cut);
  }
  return text;
}

/** As it is, as a snapshot tidies or quotes it, and as an address holds it. */
function formsOf(secret: string): Set<string> {
  const inQuery = new URLSearchParams([['', secret]]).toString().slice(1);
  const tidied = secret.trim().replace(/\s+/g, ' ') || secret;
  return new Set([JSON.stringify(secret).slice(1, -1), secret, tidied, inQuery, inQuery.replaceAll('+', '%20')]);
}

/** Words and slugs seldom go back and forth between letters and digits, or between cases. */
export function looksRandom(word: string): boolean {
  const count = (pattern: RegExp): number => word.match(pattern)?.length ?? 0;
  const isUnbroken = /[a-z\d]{32}/i.test(word);
  return isUnbroken || count(/[a-z](?=\d)|\d(?=[a-z])/gi) >= MIN_DIGIT_EDGES || count(/[a-z][A-Z]/g) >= MIN_CASE_EDGES;
}
