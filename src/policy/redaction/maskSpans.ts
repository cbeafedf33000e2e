import { REDACTED, type Span } from './spans';

const CONTEXT_LENGTH = 80;
const VALUE_START = /(?:":|[[,])(?:\s|\\n)*-?$/;
const VALUE_END = /^(?:\s|\\n)*[,\]}]/;

/** Puts the mask in place of each span. In place of a number in JSON it is a string, so that the JSON still parses. */
export function maskSpans(text: string, spans: Span[]): string {
  const quoteAt = quoteTracker(text);
  let masked = '';
  let from = 0;
  for (const { start, end } of spans) {
    const isNumber =
      /^-?[\d.]+$/.test(text.slice(start, end)) &&
      VALUE_START.test(text.slice(Math.max(start - CONTEXT_LENGTH, 0), start)) &&
      VALUE_END.test(text.slice(end, end + CONTEXT_LENGTH));
    const quote = isNumber ? quoteAt(start) : '';
    const kept = text.slice(from, start);
    masked += (quote ? kept.replace(/-$/, '') : kept) + quote + REDACTED + quote;
    from = end;
  }
  return masked + text.slice(from);
}

/**
 * The quote that opens a string at a position: a plain one, an escaped one in JSON that is itself in a string, and none
 * in any other string. Positions have to be asked for in order.
 */
function quoteTracker(text: string): (position: number) => string {
  let at = 0;
  let inside: 'nothing' | 'text' | 'json' | 'textInJson' = 'nothing';
  return (position) => {
    for (; at < position; at++) {
      if (text[at] === '\n') inside = 'nothing';
      else if (text[at] === '"' && inside !== 'nothing') inside = 'nothing';
      else if (text[at] === '"') inside = /[[{]/.test(text.charAt(at + 1)) ? 'json' : 'text';
      else if (text[at] === '\\' && text[++at] === '"' && text[at - 2] !== '\\') {
        if (inside === 'json') inside = 'textInJson';
        else if (inside === 'textInJson') inside = 'json';
      }
    }
    return { nothing: '"', json: '\\"', text: '', textInJson: '' }[inside];
  };
}
