import type { Stack } from '../browser/inspect/stack';

const MAX_FRAMES = 32;
const MAX_LINE_LENGTH = 2500;
const FRAME = /^\s+at (?:async )?(?:(.*?) \()?(\S+):(\d+):(\d+)\)?$/;

/** The frames in an error's `stack`, as V8 writes it. */
export function parseErrorStack(text: string): Stack {
  const frames = text.split('\n').flatMap((line) => {
    const [, functionName = '', url, lineNumber, column] = FRAME.exec(line.slice(0, MAX_LINE_LENGTH)) ?? [];
    if (url === undefined || url === '<anonymous>') return [];
    return { functionName, url, scriptId: '', lineNumber: Number(lineNumber) - 1, columnNumber: Number(column) - 1 };
  });
  return frames.slice(0, MAX_FRAMES);
}
