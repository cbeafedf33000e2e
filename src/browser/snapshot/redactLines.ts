import { maskSpans } from '../../policy/redaction/maskSpans';
import type { Redactor } from '../../policy/redaction/redactor';
import { spansOfPieces, type Span } from '../../policy/redaction/spans';
import type { PageLine, Part } from '../../protocol/pageApi';

/** Masks a document's lines before anything searches, compares or cuts them. */
export function redactLines(redactor: Redactor, lines: PageLine[]): void {
  if (!redactor.isOn) return;
  // One search of the whole is many times faster than one of each text, and finds a key that runs over lines.
  const texts: string[] = [];
  for (const { parts } of lines) {
    for (const part of parts) {
      if (typeof part === 'string') texts.push(part);
      else texts.push(part.name, part.shows ?? '');
      if (typeof part !== 'string' && part.value) part.value = redactor.text(part.value, part.name);
    }
  }
  const spansOfText = new Map<number, Span[]>();
  for (const { piece, ...span } of spansOfPieces(texts, '\n', (whole) => redactor.find(whole))) {
    const spans = spansOfText.get(piece) ?? [];
    spansOfText.set(piece, spans);
    spans.push(span);
  }
  if (spansOfText.size === 0) return;

  let index = 0;
  const maskNext = (): string => maskSpans(texts[index] ?? '', spansOfText.get(index++) ?? []);
  const maskPart = (part: Part): Part =>
    typeof part === 'string' ? maskNext() : { ...part, name: maskNext(), shows: maskNext() || undefined };
  for (const line of lines) line.parts = line.parts.map(maskPart);
}
