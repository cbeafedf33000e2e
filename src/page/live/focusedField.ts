import type { Field } from '../../protocol/liveApi';
import type { Box } from '../../protocol/pageApi';
import { focusedElement } from '../flatTree';
import { isSecret } from '../states';

/** The inputs that take typed text, each with the on-screen keyboard that suits it. */
const INPUT_MODES: Record<string, string | undefined> = {
  text: 'text',
  password: 'text',
  email: 'email',
  number: 'decimal',
  search: 'search',
  tel: 'tel',
  url: 'url',
};

export function focusedField(): Field | undefined {
  const element = focusedElement();
  const inputMode = element && inputModeOf(element);
  if (!inputMode) return undefined;
  return { box: caretBox() ?? plainBox(element.getBoundingClientRect()), inputMode, isSecret: isSecret(element) };
}

/** Undefined for an element that takes no text. */
export function inputModeOf(element: Element): string | undefined {
  if (!(element instanceof HTMLElement) || !element.matches(':read-write')) return undefined;
  const natural = element instanceof HTMLInputElement ? INPUT_MODES[element.type] : 'text';
  return natural && (element.inputMode || natural);
}

export function plainBox({ x, y, width, height }: DOMRect): Box {
  return { x, y, width, height };
}

/** Only a rich editor tells where its caret is. */
function caretBox(): Box | undefined {
  const selection = getSelection();
  const [rect] = selection?.rangeCount ? selection.getRangeAt(0).getClientRects() : [];
  return rect && plainBox(rect);
}
