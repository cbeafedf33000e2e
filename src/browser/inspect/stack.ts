import type { Protocol } from 'devtools-protocol';
import { keptText } from './keptText';

const MAX_FRAMES = 32;
const MAX_URL_LENGTH = 2000;
const FRAME_OVERHEAD = 64;

/** Innermost first. Lines and columns count from 0, as source maps do. */
export type Stack = readonly Protocol.Runtime.CallFrame[];

export interface Position {
  url?: string;
  scriptId?: string;
  lineNumber?: number;
  columnNumber?: number;
}

/** The frames of a trace. What has none, such as a syntax error or a tag that the parser met, gives its position. */
export function stackOf(trace: Protocol.Runtime.StackTrace | undefined, position: Position = {}): Stack {
  const frames: Protocol.Runtime.CallFrame[] = [];
  for (let part = trace; part && frames.length < MAX_FRAMES; part = part.parent) frames.push(...part.callFrames);
  const { url, scriptId = '', lineNumber, columnNumber = 0 } = position;
  if (frames.length === 0 && url && lineNumber !== undefined) {
    frames.push({ functionName: '', scriptId, url, lineNumber, columnNumber });
  }
  return frames.slice(0, MAX_FRAMES).map((frame) => ({ ...frame, url: keptText(frame.url, MAX_URL_LENGTH) }));
}

export function sizeOfStack(stack: Stack): number {
  return stack.reduce((size, { url, functionName }) => size + url.length + functionName.length + FRAME_OVERHEAD, 0);
}
