import type { RefObject, VNode } from 'preact';
import type { PanelInput } from '../../../src/protocol/uiCommands';
import { moveInHistory } from '../../actions';
import { IconButton } from '../../components/iconButton';
import { useClient, useUiState } from '../../context';
import { StopButton } from '../stop/stopControls';
import { AddressBar } from './addressBar';
import { DeviceMenu } from './deviceMenu';
import { isWatchOnly, TAKE_OVER_FIRST, type Watched } from './watched';

interface Props {
  watched: Watched | undefined;
  isFollowing: boolean;
  isStopped: boolean;
  addressRef: RefObject<HTMLInputElement | null>;
  onEntered: () => void;
}

export function Toolbar({ watched, isFollowing, isStopped, addressRef, onEntered }: Props): VNode {
  const client = useClient();
  const isPicking = useUiState('isPicking') === true;
  const move = (action: PanelInput<'panel_history'>['action']) => (): void => {
    if (watched) moveInHistory(client, { ...watched.key, action });
  };
  const isLoading = watched?.tab.isLoading;
  const isLocked = isWatchOnly(watched);
  const hint = isLocked ? TAKE_OVER_FIRST : undefined;
  return (
    <div class="toolbar">
      <div class="page-controls">
        <IconButton
          icon="arrow-left"
          label="Back"
          isDisabled={isLocked || !watched?.history.canGoBack}
          hint={hint}
          onClick={move('back')}
        />
        <IconButton
          icon="arrow-right"
          label="Forward"
          isDisabled={isLocked || !watched?.history.canGoForward}
          hint={hint}
          onClick={move('forward')}
        />
        <IconButton
          icon={isLoading ? 'close' : 'refresh'}
          label={isLoading ? 'Stop' : 'Reload'}
          isDisabled={isLocked || !watched}
          hint={hint}
          onClick={move(isLoading ? 'stop' : 'reload')}
        />
        <AddressBar watched={watched} inputRef={addressRef} onEntered={onEntered} />
        <DeviceMenu watched={watched} />
      </div>
      <IconButton
        icon="inspect"
        label="Pick an Element"
        isPressed={isPicking}
        isDisabled={!watched && !isPicking}
        onClick={() => client.store.update({ isPicking: !isPicking })}
      />
      <IconButton
        icon="eye"
        label="Follow the Agent"
        isPressed={isFollowing}
        onClick={() => client.send({ type: 'follow', isFollowing: !isFollowing })}
      />
      <StopButton isStopped={isStopped} />
    </div>
  );
}
