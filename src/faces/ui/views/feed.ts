import type { FeedUpdate } from '../../../protocol/uiViews';

/** The content of one open view. It is asked at intervals, so whatever it follows pays nothing for being followed. */
export interface Feed {
  /** What has changed since it was last asked, if anything has. */
  next(): Promise<FeedUpdate | undefined> | FeedUpdate | undefined;
  close?(): void;
}
