import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../src/protocol/errors';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { RequestRow } from '../../../src/protocol/uiViews';
import { useClient } from '../../context';
import { counted } from '../../logs/format';
import { hostOf } from './requestText';

interface Props {
  target: TabKey;
  rows: RequestRow[];
  onClose: () => void;
}

/** Says what a HAR file will hold, before it is written. */
export function HarDialog({ target, rows, onClose }: Props): VNode {
  const client = useClient();
  const ref = useRef<HTMLDialogElement>(null);
  const [withBodies, setWithBodies] = useState(true);
  const [withCredentials, setWithCredentials] = useState(false);
  const [isWorking, setIsWorking] = useState(false);
  const [problem, setProblem] = useState<string>();
  useLayoutEffect(() => ref.current?.showModal(), []);

  const save = async (): Promise<void> => {
    setIsWorking(true);
    setProblem(undefined);
    try {
      const ids = rows.map(({ id }) => id);
      const { har } = await client.call('panel_har', { ...target, ids, withBodies, withCredentials });
      // The person may have cancelled meanwhile.
      if (ref.current?.open) client.saveFile(fileNameOf(rows), har);
      ref.current?.close();
    } catch (error) {
      setProblem(messageOf(error));
      setIsWorking(false);
    }
  };

  return (
    <dialog
      class="dialog har-dialog"
      aria-labelledby="har-title"
      aria-describedby="har-holds"
      ref={ref}
      onClose={onClose}
    >
      <h2 id="har-title">Export {counted(rows.length, 'request')} as HAR</h2>
      <p id="har-holds">
        The file holds each listed request's address, headers and timing. Addresses and bodies can hold passwords,
        tokens and personal data, so read it before you share it.
      </p>
      <label>
        <input type="checkbox" checked={withBodies} onChange={() => setWithBodies(!withBodies)} />
        Include request and response bodies
      </label>
      <label>
        <input type="checkbox" checked={withCredentials} onChange={() => setWithCredentials(!withCredentials)} />
        Include cookies, credential headers and typed text. Whoever has them can use your logins
      </label>
      {problem && (
        <p class="har-problem" role="alert">
          {problem}
        </p>
      )}
      <div class="dialog-buttons">
        <button type="button" class="button" aria-disabled={isWorking} onClick={() => isWorking || void save()}>
          {isWorking ? 'Exporting…' : 'Export'}
        </button>
        <button type="button" class="button secondary" onClick={() => ref.current?.close()}>
          Cancel
        </button>
      </div>
    </dialog>
  );
}

function fileNameOf(rows: RequestRow[]): string {
  const { url = '' } = rows.find(({ type }) => type === 'document') ?? rows[0] ?? {};
  return `${hostOf(url).replace(/[^\w.-]+/g, '-') || 'requests'}.har`;
}
