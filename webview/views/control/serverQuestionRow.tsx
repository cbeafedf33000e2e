import type { VNode } from 'preact';
import type { ServerQuestion } from '../../../src/protocol/serverGrants';
import { attempt } from '../../actions';
import { Icon } from '../../components/icon';
import { useClient } from '../../context';
import { useArming } from './useArming';

interface Props extends ServerQuestion {
  /** How many wait behind this one. */
  more: number;
  /** Its buttons go away, and would take the keyboard's focus with them. */
  onAnswer: () => void;
}

/** It never takes the focus, so no stray key answers it. */
export function ServerQuestionRow({ server, agent, more, onAnswer }: Props): VNode {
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
        {agent === undefined ? (
          'Open '
        ) : (
          <>
            The agent &quot;<bdi>{agent}</bdi>&quot; wants to open{' '}
          </>
        )}
        <strong>{server}</strong>, a server on this machine{agent === undefined ? '?' : '.'} A yes holds for every agent
        until Tiller exits.
      </p>
      <div class="control-buttons">
        {more > 0 && <span class="control-count">1 of {more + 1}</span>}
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
