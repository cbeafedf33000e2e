import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Copied } from '../../../src/protocol/liveApi';
import { shorten } from '../../../src/protocol/shorten';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { writeClipboard } from './clipboard';
import { Modal } from './modal';
import { useLiveEvent } from './useLiveEvent';

const PREVIEW_LENGTH = 200;

/** Puts what the page copied on the person's clipboard, and asks for a click only if their browser needs one. */
export function CopyOut({ target }: { target: TabKey }): VNode | null {
  const [waiting, setWaiting] = useState<Copied>();
  useLiveEvent(target, 'copied', ({ copied }) => setWaiting(writeClipboard(copied) ? undefined : copied));
  if (!waiting) return null;
  const close = (): void => setWaiting(undefined);
  return (
    <Modal title="Copy this to your clipboard?" message={shorten(waiting.text, PREVIEW_LENGTH)} onCancel={close}>
      <div class="dialog-buttons">
        <button type="button" class="button secondary" onClick={close}>
          Cancel
        </button>
        <button type="button" class="button" data-first onClick={() => writeClipboard(waiting) && close()}>
          Copy
        </button>
      </div>
    </Modal>
  );
}
