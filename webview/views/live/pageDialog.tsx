import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { DialogView } from '../../../src/protocol/uiMessages';
import { answerDialog } from '../../actions';
import { useClient } from '../../context';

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
    <div class="scrim">
      <div class="dialog" role="alertdialog" aria-labelledby="dialog-title" aria-describedby="dialog-message">
        <h2 id="dialog-title">{isLeaving ? 'Leave this page?' : 'The page says'}</h2>
        <p id="dialog-message">{isLeaving ? 'Changes that you made may not be saved.' : dialog.message}</p>
        {dialog.type === 'prompt' && (
          <input
            class="field"
            aria-label="Answer"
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
          <button type="button" class="button" onClick={() => answer(true)}>
            {isLeaving ? 'Leave' : 'OK'}
          </button>
        </div>
      </div>
    </div>
  );
}
