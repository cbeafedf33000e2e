import { splitList } from '../runtime/config/optionText';

/** Parses a flag that may be repeated, with one value each time. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** The same, with a list each time. */
export function collectList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...splitList(text)];
}
