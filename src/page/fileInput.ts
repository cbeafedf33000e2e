import type { ElementId } from '../protocol/pageApi';
import { overlaps } from './rect';
import { identify, idFor, verifiedElement } from './registry';

export function fileInput(id: ElementId): { id: ElementId; multiple: boolean } | null {
  const element = verifiedElement(id);
  const input = element.closest('label')?.control ?? fileInputOver(element) ?? element;
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return null;
  return { id: input === element ? id : idFor(input, identify(input)), multiple: input.multiple };
}

/** A page draws its own button, and lays a transparent file input over it. */
function fileInputOver(element: Element): Element | undefined {
  if (element instanceof HTMLInputElement && element.type === 'file') return element;
  const box = element.getBoundingClientRect();
  const nearby = [...(element.parentElement?.querySelectorAll('input[type=file]') ?? [])];
  return nearby.find((input) => !element.contains(input) && overlaps(input.getBoundingClientRect(), box));
}
