import type { VNode } from 'preact';
import { attempt } from '../../actions';
import { Icon } from '../../components/icon';
import { useClient } from '../../context';
import { useArming } from './useArming';

interface Props {
  server: string;
  /** Its buttons go away, and would take the keyboard's focus with them. */
  onAnswer: () => void;
}

/** It never takes the focus, so no stray key answers it. */
export function ServerQuestion({ server, onAnswer }: Props): VNode {
  const client = useClient();
  const isArmed = useArming();
  const answer = (action: 'allow' | 'deny') => (): void => {
    onAnswer();
    attempt(client, () => client.call('panel_server', { url: server, action }));
  };
  return (
    <div class="control-row" data-state="asking">
      <Icon name="shield" />
      <p role="alert">
        An agent wants to open <strong>{server}</strong>, a server on this machine. A yes lasts until Tiller exits.
      </p>
      <div class="control-buttons">
        <button type="button" class="button" disabled={!isArmed} onClick={answer('allow')}>
          Allow
        </button>
        <button type="button" class="button secondary" disabled={!isArmed} onClick={answer('deny')}>
          Deny
        </button>
      </div>
    </div>
  );
}
