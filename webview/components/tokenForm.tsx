import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useClient } from '../context';
import { keepToken } from '../transport/dashboardToken';

/** Asks for the owner's token, for a dashboard that was opened without a good one. */
export function TokenForm(): VNode {
  const client = useClient();
  const [typed, setTyped] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    keepToken(typed);
    client.connect();
  };
  return (
    <form class="token-form" onSubmit={submit}>
      <input
        class="field"
        type="password"
        aria-label="Token"
        placeholder="Token"
        autocomplete="off"
        required
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button type="submit" class="button">
        Connect
      </button>
    </form>
  );
}
