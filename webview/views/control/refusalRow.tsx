import type { VNode } from 'preact';
import type { RefusalView } from '../../../src/protocol/uiMessages';
import { Icon } from '../../components/icon';

/** The browser's own error page would have the person think that the site is down. */
export function RefusalRow({ refusal, isWatchOnly }: { refusal: RefusalView; isWatchOnly: boolean }): VNode {
  const { askableServer, message } = refusal;
  const remedy = `To allow it, ${isWatchOnly ? 'take over and reload' : 'reload'}.`;
  return (
    <div class="control-row">
      <Icon name="shield" />
      <p role="status">
        <strong>Tiller refused this page.</strong>{' '}
        {askableServer ? `It is on ${askableServer}, a local server that was not allowed. ${remedy}` : message}
      </p>
    </div>
  );
}
