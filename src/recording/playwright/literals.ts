import type { RunLocator, RunText } from '../../store/runFormat';

// Everything that comes from a page or a file reaches a test's source through one of these. Source is never searched
// and replaced afterwards, since a page's text can look like any of it.

/** Control characters, line separators, lone surrogates and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]/gu;
const SHORT_ESCAPES: Record<string, string | undefined> = { '\n': '\\n', '\t': '\\t', '\r': '\\r' };

function escaped(text: string, special: RegExp): string {
  return withUnsafeEscaped(text.replace(special, '\\$&'));
}

function withUnsafeEscaped(text: string): string {
  return text.replace(UNSAFE, (character) => {
    return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function stringLiteral(text: string): string {
  return text.includes("'") && !text.includes('"') ? `"${escaped(text, /\\/g)}"` : `'${escaped(text, /[\\']/g)}'`;
}

export function textCode(text: RunText, wrap = (code: string): string => code): string {
  if (typeof text === 'string') return stringLiteral(text);
  const valueOf = (name: string): string => wrap(`secret(${stringLiteral(name)})`);
  const [only] = text;
  if (typeof only === 'object' && text.length === 1) return valueOf(only.secret);
  const pieces = text.map((piece) =>
    typeof piece === 'string' ? escaped(piece, /[\\`$]/g) : `\${${valueOf(piece.secret)}}`,
  );
  return `\`${pieces.join('')}\``;
}

/** `source` has its own special characters escaped already. */
export function patternLiteral(source: string): string {
  return `/${withUnsafeEscaped(source)}/`;
}

export function comment(text: string): string {
  return `// ${text.replace(UNSAFE, ' ')}`;
}

/** An object's source, or undefined if it would be empty. The values are source too. */
export function objectCode(fields: Record<string, string | false | undefined>): string | undefined {
  const given = Object.entries(fields).filter(([, code]) => code);
  return given.length > 0 ? `{ ${given.map(([name, code]) => `${name}: ${code}`).join(', ')} }` : undefined;
}

export function argumentsCode(...codes: (string | undefined)[]): string {
  return codes.filter((code) => code !== undefined).join(', ');
}

/** `start` is the variable that the first link looks in. */
export function locatorCode(page: string, locator: RunLocator, start = page): string {
  const calls = locator.map(
    ({ role, name, label, placeholder, testId, text, css = '*', hasText, exact, visible, nth, frame }) => {
      const exactly = exact && hasText === undefined && 'true';
      const byText = (method: string, wanted: RunText): string =>
        `.${method}(${argumentsCode(textCode(wanted), objectCode({ exact: exactly }))})`;
      const options = name === undefined ? undefined : objectCode({ name: textCode(name), exact: exactly });
      const [finder] = [
        role !== undefined && `.getByRole(${argumentsCode(stringLiteral(role), options)})`,
        label !== undefined && byText('getByLabel', label),
        placeholder !== undefined && byText('getByPlaceholder', placeholder),
        testId !== undefined && `.getByTestId(${textCode(testId)})`,
        text !== undefined && byText('getByText', text),
        `.locator(${textCode(css)})`,
      ].filter((code) => code !== false);
      const filter = objectCode({
        hasText: hasText !== undefined && !exact && textCode(hasText),
        has: hasText !== undefined && exact && `${page}.getByText(${textCode(hasText)}, { exact: true })`,
        visible: visible && 'true',
      });
      const position = nth === 0 ? '.first()' : nth !== undefined && `.nth(${nth})`;
      return [finder, filter && `.filter(${filter})`, position, frame && '.contentFrame()'].filter(Boolean).join('');
    },
  );
  return start + calls.join('');
}
