import type { Box } from './pageApi';

export interface OcrRequest {
  png: Uint8Array;
  /** The picture's pixels for each CSS pixel. */
  density: number;
}

export interface OcrWord {
  text: string;
  /** In the picture's pixels. */
  box: Box;
}

/** What the OCR process answers: the words of each line. It answers nothing if it fails. */
export type OcrLines = OcrWord[][];
