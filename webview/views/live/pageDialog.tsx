import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DialogView } from '../../../src/protocol/uiMessages';
import { answerDialog, attempt } from '../../actions';
import { useClient } from '../../context';
import { Modal } from './modal';
import { isWatchOnly, type Watched } from './watched';

/** A page's alert, confirm or prompt. The picture never shows one, and the page stands still until it is answered. */
export function PageDialog({ watched, dialog }: { watched: Watched; dialog: DialogView }): VNode {
  const client = useClient();
  const [typed, setTyped] = useState<string>();
  const promptText = typed ?? dialog.defaultPrompt;
  const isLeaving = dialog.type === 'beforeunload';
  const answer = (accept: boolean): void => {
    answerDialog(client, { ...watched.key, accept, promptText });
    setTyped(undefined);
  };
  const title = isLeaving ? 'Leave this page?' : 'The page says';
  const message = isLeaving ? 'Changes that you made may not be saved.' : dialog.message;
  if (isWatchOnly(watched)) {
    const takeOver = (): void =>
      attempt(client, () => client.call('panel_control', { ...watched.key, action: 'takeOver' }));
    return (
      <Modal key="watched" title={title} message={message}>
        <div class="dialog-buttons">
          <button type="button" class="button secondary" onClick={takeOver}>
            Take Over to Answer
          </button>
        </div>
      </Modal>
    );
  }
  return (
    <Modal key="answered" title={title} message={message} onCancel={() => answer(false)}>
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
