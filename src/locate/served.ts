import type { Spot } from './lines';

/** A script, a style sheet or a document, as the page has it. */
export interface Served {
  url: string;
  text: string;
  /** `part` is text that a document holds or a script made, and that has no address of its own to be fetched from. */
  kind: 'file' | 'document' | 'part';
  /** As it was written: it may be relative, or hold the map itself. */
  mapUrl?: string | undefined;
  /** Where the text starts in what positions are counted from. */
  start?: Spot | undefined;
}

/** The address in a text's last `sourceMappingURL` comment. */
export function mapUrlIn(text: string): string | undefined {
  const at = text.lastIndexOf('sourceMappingURL=');
  if (at < 4) return undefined;
  const [comment = '', url] = /^\/[/*][#@] sourceMappingURL=([^\s'"*]+)/.exec(text.slice(at - 4)) ?? [];
  // With code after it, it is in a string, as in a bundle whose modules are each given to `eval`.
  const rest = text.slice(at - 4 + comment.length).split('\n');
  return rest.every((line) => /^\s*($|\/\/|\/\*|\*\/)/.test(line)) ? url : undefined;
}
