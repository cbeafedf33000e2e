import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { DialogView } from '../../../src/protocol/uiMessages';
import { answerDialog } from '../../actions';
import { useClient } from '../../context';
import { Modal } from './modal';

/** A page's alert, confirm or prompt. The picture never shows one, and the page stands still until it is answered. */
export function PageDialog({ target, dialog }: { target: TabKey; dialog: DialogView }): VNode {
  const client = useClient();
  const [typed, setTyped] = useState<string>();
  const promptText = typed ?? dialog.defaultPrompt;
  const isLeaving = dialog.type === 'beforeunload';
  const answer = (accept: boolean): void => {
    answerDialog(client, { ...target, accept, promptText });
    setTyped(undefined);
  };
  return (
    <Modal
      title={isLeaving ? 'Leave this page?' : 'The page says'}
      message={isLeaving ? 'Changes that you made may not be saved.' : dialog.message}
      onCancel={() => answer(false)}
    >
      {dialog.type === 'prompt' && (
        <input
          class="field"
          aria-label="Answer"
          data-first
          value={promptText}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && answer(true)}
        />
      )}
      <div class="dialog-buttons">
        {dialog.type !== 'alert' && (
          <button type="button" class="button secondary" onClick={() => answer(false)}>
            Cancel
          </button>
        )}
        <button type="button" class="button" data-first onClick={() => answer(true)}>
          {isLeaving ? 'Leave' : 'OK'}
        </button>
      </div>
    </Modal>
  );
}
