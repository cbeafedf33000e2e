/** Where a card number stands in a text. `end` is just past its last digit. */
export interface CardNumber {
  start: number;
  end: number;
  digits: string;
}

/** Issuers' prefixes, by the length of the number. */
const ISSUERS: Readonly<Record<number, RegExp>> = {
  // Diners Club.
  14: /^3(?:0[0-5]|[689])/,
  // American Express.
  15: /^3[47]/,
  // Visa, Mastercard, Mir, Diners Club, JCB, Maestro, Discover, UnionPay, RuPay and Elo.
  16: /^(?:4|5[0-5]|5893|22[2-9]|2[3-6]|27[01]|2720|220[0-4]|3(?:0[0-5]|[689])|35(?:2[89]|[3-8])|6[02-57]|8[12])/,
  19: /^(?:4|6[257]|6011|35(?:2[89]|[3-8]))/,
};

/** From one group's element to the next one's, in HTML and in Markdown. */
const MARKUP = String.raw`</(?:span|b|strong|i|em|code|div)>\s{0,40}<(?:span|b|strong|i|em|code|div)\b[^<>]{0,80}>|\*\* \*\*|_ _|\x60 \x60`;
/** Between groups: a kind of space or dash, a space as an address or HTML writes it, or markup. */
const GAP = String.raw`[ \u00a0\u2009\u202f+\-\u2010-\u2013]|%20|&nbsp;| - |  |${MARKUP}`;
const CANDIDATE = new RegExp(
  String.raw`[2-68]\d{3}(?:\d{10,15}|(${GAP})(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{2,4}(\1\d{3}(?!\d))?))(?!\d)`,
  'g',
);

const CONTEXT_LENGTH = 40;
/** Part of a word, a hash or a decimal. An escape such as `\n` or `%3D` ends in a letter or digit, and is none of these. */
const CONTINUES_FROM = /(?:[a-z\d]|\d\.)$/i;
const ESCAPE = /(?:\\[nrt]|%[\da-f]{2}|\\u[\da-f]{4})$/i;
const CONTINUES_TO = /^(?:[a-z]|\.\d)/i;
/** One in ten numbers of any kind passes the check digit, so what a number is called counts too. */
const OTHER_LABEL =
  /(?<![a-z])(?:ord(?:er)?s?|inv(?:oice)?s?|tracking|shipment|parcel|serial|sku|isbn|imei|seed|timestamp|status|id)(?:[ _-]?(?:number|no|nr|id))?[\s"'*:=#./|_-]{0,8}$/i;
const CARD_LABEL = /card|\b(?:pan|cc|visa|maestro|unionpay)\b/i;

/**
 * The card numbers in a text: an issuer's prefix, one of its lengths and a right check digit, in one piece or in the
 * usual groups. It takes linear time.
 */
export function findCardNumbers(text: string): CardNumber[] {
  const found: CardNumber[] = [];
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(text); match; match = CANDIDATE.exec(text)) {
    const card = cardAt(text, match);
    if (card) found.push(card);
    // The first group may be another number that stands before a card's.
    CANDIDATE.lastIndex = card?.end ?? match.index + 4;
  }
  return found;
}

const CUT_CANDIDATE = /(?<![a-z\d.])[2-6]\d{3}(?:\d{3,14}|(?:[ +-]\d{4,6}){0,2}[ +-]\d{1,6})[ +-]?$/i;
/** The first six digits only name the issuer. */
const MIN_CUT_DIGITS = 7;

/** What may be the start of a card number, where a text was cut short with an ellipsis. */
export function findCutCardNumbers(text: string): CardNumber[] {
  const found: CardNumber[] = [];
  for (let end = text.indexOf('…'); end >= 0; end = text.indexOf('…', end + 1)) {
    if (!/[\d +-]/.test(text.charAt(end - 1))) continue;
    const before = text.slice(Math.max(0, end - 2 * CONTEXT_LENGTH), end);
    const match = CUT_CANDIDATE.exec(before);
    const digits = match?.[0].replace(/\D/g, '') ?? '';
    const mayBeCard = digits.length >= MIN_CUT_DIGITS && Object.values(ISSUERS).some((issuer) => issuer.test(digits));
    if (match && mayBeCard && !isCalledOtherwise(before.slice(0, match.index))) {
      found.push({ start: end - match[0].length, end, digits });
    }
  }
  return found;
}

/** Whether these digits, with nothing between them, could be a card's. */
function isCardNumber(digits: string): boolean {
  return ISSUERS[digits.length]?.test(digits) === true && passesLuhn(digits);
}

function cardAt(text: string, match: RegExpExecArray): CardNumber | undefined {
  const [whole, gap, fifthGroup] = match;
  const start = match.index;
  // A fifth group is more often the security code than a part of the number.
  const readings = fifthGroup ? [whole.slice(0, -fifthGroup.length), whole] : [whole];
  for (const written of readings) {
    const digits = gap ? written.replaceAll(gap, '') : written;
    const card = { start, end: start + written.length, digits };
    if (isCardNumber(digits) && standsAsCard(text, card, gap !== undefined)) return card;
  }
  return undefined;
}

function standsAsCard(text: string, { start, end, digits }: CardNumber, isGrouped: boolean): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  // The inline elements of a page may put a word right beside the groups.
  if (isGrouped) return (!/\d$/.test(before) || ESCAPE.test(before)) && !isCalledOtherwise(before);
  if (CONTINUES_FROM.test(before) && !ESCAPE.test(before)) return false;
  if (CONTINUES_TO.test(text.slice(end, end + 2))) return false;
  // Nineteen digits in one piece are nearly always a 64-bit id.
  return digits.length === 19 ? CARD_LABEL.test(before) : !isCalledOtherwise(before);
}

function isCalledOtherwise(before: string): boolean {
  const label = OTHER_LABEL.exec(before);
  return label !== null && !/card[ _-]?$/i.test(before.slice(0, label.index));
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits[digits.length - 1 - place]);
    const weighted = place % 2 === 0 ? digit : digit * 2;
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}
