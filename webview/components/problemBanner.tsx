import type { VNode } from 'preact';
import { useClient, useUiState } from '../context';
import { Icon } from './icon';
import { IconButton } from './iconButton';

export function ProblemBanner(): VNode | null {
  const { store } = useClient();
  const problem = useUiState('problem');
  if (!problem) return null;
  return (
    <div class="banner" role="alert">
      <Icon name="error" />
      <p>{problem}</p>
      <IconButton icon="close" label="Dismiss" onClick={() => store.update({ problem: undefined })} />
    </div>
  );
}
