/** The function through which a page's watcher reports. It exists in the watcher's isolated world alone. */
export const TYPING_BINDING = 'tillerReportTyping';
/** The function that ends the watcher, in that world too. */
export const STOP_TYPING_WATCH = 'tillerStopTypingWatch';

/** A person pressed a key or a button. If that changed a field, `entry` names the stretch of typing in it. */
export type TypingReport =
  | { entry?: undefined }
  | {
      entry: string;
      lines: string[];
      /** For a password field, its document's origin. */
      passwordAt?: string | undefined;
    };
