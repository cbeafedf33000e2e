import type { OcrRequest } from '../protocol/ocrApi';
import { readPicture } from './readPicture';

// A process of its own reads one picture and ends, so that the runtime neither waits for it nor keeps its memory.

process.once('disconnect', () => process.exit());
process.once('message', (request: OcrRequest) => {
  void readPicture(request).then((lines) => process.send?.(lines));
});
