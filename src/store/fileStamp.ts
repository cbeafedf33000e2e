import { statSync } from 'node:fs';
import { messageOf } from '../protocol/errors';

/** It differs once the file has been changed, replaced or removed. */
export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch (error) {
    return messageOf(error);
  }
}
