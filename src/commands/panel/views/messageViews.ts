import type { ConsoleEntry } from '../../../browser/consoleLog';
import type { Stack } from '../../../browser/inspect/stack';
import { shorten } from '../../../protocol/shorten';
import type { MessageDetails, MessageRow, StackLine } from '../../../protocol/uiViews';

const MAX_ROW_TEXT = 500;

export function messageRow({ id, level, text, at, stack, url }: ConsoleEntry): MessageRow {
  const frame = stack.find((candidate) => candidate.url);
  const position = url && url !== frame?.url ? url : frame && positionOf(frame);
  return { id, level, text: shorten(text, MAX_ROW_TEXT), at, position: position && shorten(position, MAX_ROW_TEXT) };
}

export function messageDetails({ source, text, url, stack, errorStack }: ConsoleEntry): MessageDetails {
  return { source, text, url, stack: stackView(stack), errorStack };
}

export function stackView(stack: Stack): StackLine[] {
  return stack.map((frame) => ({ name: frame.functionName || '(anonymous)', position: positionOf(frame) }));
}

function positionOf({ url, lineNumber, columnNumber }: Stack[number]): string {
  return `${url || '<anonymous>'}:${lineNumber + 1}:${columnNumber + 1}`;
}
