import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { LiveEvent } from '../../../src/protocol/uiLive';
import { attempt } from '../../actions';
import { useClient } from '../../context';
import { sendFiles, type Delivery } from './files';
import { Modal } from './modal';
import { useLiveEvent } from './useLiveEvent';

type Request = Extract<LiveEvent, { kind: 'fileChooser' }>;

const NO_FOLDERS = 'This page asks for a folder, and the live view sends only files. Use a headed browser for it.';

/** Answers the page's file chooser with the person's own, so that the files come from their machine. */
export function FileChooser({ target, onChosen }: { target: TabKey; onChosen: (files: File[]) => void }): VNode | null {
  const { store } = useClient();
  const input = useRef<HTMLInputElement>(null);
  const [request, setRequest] = useState<Request>();
  useLiveEvent(target, 'fileChooser', (event) => {
    if (event.wantsFolder) store.update({ problem: NO_FOLDERS });
    else setRequest(event);
  });
  // This works while the person's click is fresh. The button is for when it is not.
  useEffect(() => input.current?.click(), [request]);
  if (!request) return null;

  const close = (): void => setRequest(undefined);
  const take = (): void => {
    const files = [...(input.current?.files ?? [])];
    close();
    if (files.length > 0) onChosen(files);
  };
  return (
    <Modal
      title={request.multiple ? 'The page asks for files' : 'The page asks for a file'}
      message="What you choose on this device is sent to the page."
      onCancel={close}
    >
      <input
        ref={input}
        type="file"
        hidden
        multiple={request.multiple}
        accept={request.accept}
        onChange={take}
        onCancel={close}
      />
      <div class="dialog-buttons">
        <button type="button" class="button secondary" onClick={close}>
          Cancel
        </button>
        <button type="button" class="button" data-first onClick={() => input.current?.click()}>
          Choose…
        </button>
      </div>
    </Modal>
  );
}

interface TransferProps {
  target: TabKey;
  delivery: Delivery;
  onEnd: () => void;
}

/** Sends files for as long as it is on show. */
export function FileTransfer({ target, delivery, onEnd }: TransferProps): VNode {
  const client = useClient();
  const [share, setShare] = useState(0);
  useEffect(() => {
    const sending = new AbortController();
    const { signal } = sending;
    attempt(client, () =>
      sendFiles(client, target, delivery, { onProgress: setShare, signal }).finally(() => signal.aborted || onEnd()),
    );
    return () => sending.abort();
  }, [delivery]);
  return (
    <Modal title="Sending to the page" message={delivery.files.map(({ name }) => name).join('\n')} onCancel={onEnd}>
      <progress aria-label="Sent" value={share} />
      <div class="dialog-buttons">
        <button type="button" class="button secondary" data-first onClick={onEnd}>
          Cancel
        </button>
      </div>
    </Modal>
  );
}
