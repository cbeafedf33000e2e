/** A stretch of a text. `end` is just past its last character. */
export interface Span {
  start: number;
  end: number;
}

export const REDACTED = '[redacted]';

/** An escape such as `\n` or `%3D` ends in a letter or a digit, and still ends a word. */
const ESCAPE = /(?:\\[nrt]|%[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4})$/;

export function startsWord(text: string, at: number): boolean {
  return !/[A-Za-z\d]/.test(text.charAt(at - 1)) || ESCAPE.test(text.slice(Math.max(0, at - 6), at));
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * Calls `read` for each match of a global pattern. It returns how far it has read, and the search goes on from there,
 * which keeps the whole linear.
 */
export function scan(pattern: RegExp, text: string, read: (match: RegExpExecArray) => number): void {
  for (let match = matchAt(pattern, text, 0); match;) {
    const end = match.index + match[0].length;
    match = matchAt(pattern, text, Math.max(end, read(match)));
  }
}

/** In order, with those that overlap made one. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (end > start) result.push({ start, end });
  }
  return result;
}

/** A stretch of one of several texts. */
export interface PieceSpan extends Span {
  piece: number;
}

/** Finds what runs over several pieces once they are joined, and says which part of it each piece holds. */
export function spansOfPieces(pieces: string[], joint: string, find: (text: string) => Span[]): PieceSpan[] {
  const parts: PieceSpan[] = [];
  let piece = 0;
  let offset = 0;
  for (const span of find(pieces.join(joint))) {
    for (let text = pieces[piece]; text !== undefined; text = pieces[piece]) {
      const start = Math.max(span.start - offset, 0);
      const end = Math.min(span.end - offset, text.length);
      if (end > start) parts.push({ piece, start, end });
      if (span.end <= offset + text.length) break;
      offset += text.length + joint.length;
      piece++;
    }
  }
  return parts;
}
