import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PagedTexts } from '../../src/browser/pagedTexts';
import { diffLines } from '../../src/browser/snapshot/diffLines';
import { fitToBudget } from '../../src/browser/snapshot/fitToBudget';
import { redactorFor } from '../../src/policy/redaction/redactor';
import { cut } from '../../src/research/evidence/passages';
import { runs, textOf } from './check';

const prose = (length: number) => textOf(['word', 'a', ' ', ' ', '\n', '. ', '😀', '語', 'é'], length);

test('the pages of a text join to the whole, within their size and between characters', () => {
  const property = fc.property(prose(200), fc.integer({ min: 2, max: 80 }), (whole, maxChars) => {
    const texts = new PagedTexts();
    const pages: string[] = [];
    for (let cursor = texts.keep(whole)(0); cursor;) {
      const page = texts.page(cursor, maxChars);
      pages.push(page.text);
      expect(page.remaining).toBe(whole.length - pages.join('').length);
      cursor = page.cursor;
    }
    for (const pieces of [pages, cut(whole, maxChars)]) {
      expect(pieces.join('')).toBe(whole);
      expect(pieces.filter((piece) => piece.length > maxChars || !piece.isWellFormed())).toEqual([]);
    }
  });
  fc.assert(property, runs(300));
});

test('a snapshot over budget keeps to it, and each cursor leads to where its gap starts', () => {
  const line = fc.record({
    text: prose(40).map((text) => `x${text.replaceAll('\n', ' ')}`),
    inView: fc.boolean(),
    kind: fc.constantFrom(undefined, 'heading', 'row', 'note'),
  });
  const page = fc.array(line, { minLength: 1, maxLength: 80, size: 'max' });
  const property = fc.property(page, fc.integer({ min: 200, max: 1500 }), (given, maxChars) => {
    const lines = given.map(({ text, inView, kind }) => ({ text, inView, refs: [], source: { kind, parts: [text] } }));
    const whole = lines.map(({ text }) => text).join('\n');
    const fitted = fitToBudget(lines, maxChars, (offset) => `1.${offset}`);
    expect(fitted.text.length).toBeLessThanOrEqual(maxChars);

    const [first, ...rest] = fitted.text.split(/\n?… [\w ]+ \(cursor 1\.(\d+)\)\n?/);
    const shown = [first, ...rest.filter((_part, index) => index % 2 === 1)];
    const gapStarts = rest.filter((_part, index) => index % 2 === 0).map(Number);
    for (const [index, part] of shown.entries()) {
      const before = whole.slice(0, gapStarts[index]).replace(/\n$/, '');
      expect(before.slice(before.length - part.length)).toBe(part);
    }
    expect(whole.startsWith(first)).toBe(true);
  });
  fc.assert(property, runs(200));
});

test('a diff tells every line that came, and every one that went or took a new state', () => {
  const line = fc.constantFrom('# Title', 'Text', 'More', 'box [e1]', 'box [e1] checked', 'button [e2]', '[Link](e3)');
  const lines = fc.array(line, { maxLength: 10 });
  const property = fc.property(lines, lines, (before, after) => {
    const diff = diffLines(before, after);
    const told = (signs: string) => diff.filter((each) => signs.includes(each[0])).map((each) => each.slice(2));
    expect(diff.length === 0).toBe(before.join() === after.join());
    expect(after).toEqual(expect.arrayContaining(told('+~')));
    expect(before).toEqual(expect.arrayContaining(told('-')));
    expect([...before, ...told('+~')]).toEqual(expect.arrayContaining(after));
    for (const gone of before.filter((each) => !after.includes(each))) {
      const hasNewState = gone.includes('e1') && told('+~').some((each) => each.includes('e1'));
      expect(hasNewState || told('-').includes(gone)).toBe(true);
    }
  });
  fc.assert(property, runs(500));
});

const redactor = redactorFor({ redact: true, redactEmails: true });
const random = (length: number) => fc.stringMatching(new RegExp(`^a1B2[A-Za-z0-9]{${length - 4}}$`));

function withCheckDigit(digits: string) {
  const doubled = (digit: number) => (digit > 4 ? digit * 2 - 9 : digit * 2);
  const sum = [...digits].reverse().reduce((total, digit, at) => total + (at % 2 ? +digit : doubled(+digit)), 0);
  return digits + ((10 - (sum % 10)) % 10);
}

const card = fc
  .tuple(fc.stringMatching(/^(4\d\d|5[1-5]\d)\d{12}$/), fc.constantFrom('', ' ', '-'))
  .map(([digits, gap]) => withCheckDigit(digits).match(/.{4}/g).join(gap));
/** What is written, and the part of it that must not leave. */
const secret = fc.oneof(
  card.map((number) => [number, number]),
  random(36).map((value) => [`ghp_${value}`, value]),
  random(12).map((value) => [`{"password": "${value}"}`, value]),
  random(24).map((value) => [`\nAuthorization: Bearer ${value}\n`, value]),
);

test('a secret is masked wherever it stands', () => {
  const property = fc.property(prose(10), secret, prose(10), (before, [written, value], after) => {
    expect(redactor.text(`${before} at ${written} so ${after}`)).not.toContain(value);
  });
  fc.assert(property, runs(500));
});

test('masking twice changes nothing more, and plain words stay', () => {
  const pieces = ['password', 'token', 'Cookie', 'Bearer ', '=', ': ', '"', '&', ' ', '\n', '4242', 'x9', 'a@b.co'];
  const property = fc.property(textOf(pieces, 14), prose(20), (text, plain) => {
    const masked = redactor.text(text);
    expect(redactor.text(masked)).toBe(masked);
    expect(redactor.text(plain)).toBe(plain);
  });
  fc.assert(property, runs(2000));
});
