import type { VNode } from 'preact';
import { Placeholder } from './components/placeholder';
import { TokenForm } from './components/tokenForm';
import { useClient, useUiState } from './context';
import { Workspace } from './drawer/workspace';

export function App(): VNode {
  return (
    <main class="app" aria-label="Tiller">
      <h1 class="visually-hidden">Tiller</h1>
      <Content />
    </main>
  );
}

function Content(): VNode {
  const client = useClient();
  const view = useUiState('view');
  const outage = useUiState('outage');
  if (view) return <Workspace view={view} />;
  if (!outage) return <Placeholder icon="loading" title="Connecting to Tiller…" />;
  return (
    <Placeholder icon="debug-disconnect" title={outage.title} isError>
      <p>{outage.message}</p>
      {outage.asksForToken && <TokenForm />}
      {outage.canRetry && (
        <button type="button" class="button" onClick={() => client.connect()}>
          Try Again
        </button>
      )}
    </Placeholder>
  );
}
