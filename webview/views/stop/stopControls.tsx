import type { VNode } from 'preact';
import { describeStop, type StopState } from '../../../src/protocol/stop';
import { attempt } from '../../actions';
import type { Client } from '../../client';
import { Icon } from '../../components/icon';
import { IconButton } from '../../components/iconButton';
import { useClient } from '../../context';

function stopAgents(client: Client): void {
  attempt(client, () => client.call('stop_agents', {}));
}

/** The editor's key binding, which the dashboard lacks and the live view would hand to the page. */
export function stopOnKey(client: Client): void {
  const press = (event: KeyboardEvent): void => {
    if (event.key !== 'F9' || !event.shiftKey || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) stopAgents(client);
  };
  window.addEventListener('keydown', press, { capture: true });
}

/** It never resumes, so that a second click in a hurry undoes nothing. */
export function StopButton({ isStopped }: { isStopped: boolean }): VNode {
  const client = useClient();
  return (
    <span class="stop-button">
      <IconButton
        icon="stop-circle"
        label="Stop All Agents"
        isDisabled={isStopped}
        onClick={() => stopAgents(client)}
      />
    </span>
  );
}

export function StopBanner({ stop, onResume }: { stop: StopState; onResume: () => void }): VNode {
  const client = useClient();
  const resume = (): void => {
    onResume();
    attempt(client, () => client.call('resume_agents', {}));
  };
  return (
    <div class="control-row stop-banner" data-state="alarm">
      <Icon name="stop-circle" />
      <p role="status">
        <strong>Agents are stopped.</strong> <bdi>{describeStop(stop)}</bdi>
      </p>
      <button type="button" class="button" onClick={resume}>
        Resume
      </button>
    </div>
  );
}
