export type StorageArea = 'local' | 'session';

export interface StorageItem {
  name: string;
  value: string;
}

export interface StorageChange {
  clear?: boolean;
  remove?: string[];
  set?: StorageItem[];
}

export interface ShownValue {
  text: string;
  /** The text is JSON, and parses back to the value. */
  isJson: boolean;
  /** The text passed its limit, and is left empty. */
  isTooLarge: boolean;
}

export interface PageRequest {
  url: string;
  method: string;
  bodyBase64: string | undefined;
  maxBytes: number;
}

export type PageResponse = { outcome: 'answered'; bodyBase64: string } | { outcome: 'failed' | 'tooLarge' };

/** The script that is sent to a page with a single call, for work that snapshots and actions do not need. */
export interface ErrandApi {
  showValue(value: unknown, maxChars: number): ShownValue;
  readStorage(area: StorageArea): StorageItem[];
  changeStorage(area: StorageArea, change: StorageChange): void;
  sendRequest(request: PageRequest): Promise<PageResponse>;
  blankDocument(isBlank: boolean): Promise<void>;
}
