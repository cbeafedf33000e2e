import type { RefObject, VNode } from 'preact';
import type { PanelInput } from '../../../src/protocol/uiCommands';
import { moveInHistory } from '../../actions';
import { IconButton } from '../../components/iconButton';
import { useClient } from '../../context';
import { AddressBar } from './addressBar';
import { DeviceMenu } from './deviceMenu';
import type { Watched } from './watched';

interface Props {
  watched: Watched | undefined;
  isFollowing: boolean;
  addressRef: RefObject<HTMLInputElement | null>;
}

export function Toolbar({ watched, isFollowing, addressRef }: Props): VNode {
  const client = useClient();
  const move = (action: PanelInput<'panel_history'>['action']) => (): void => {
    if (watched) moveInHistory(client, { ...watched.key, action });
  };
  const isLoading = watched?.tab.isLoading;
  return (
    <div class="toolbar">
      <IconButton icon="arrow-left" label="Back" isDisabled={!watched?.history.canGoBack} onClick={move('back')} />
      <IconButton
        icon="arrow-right"
        label="Forward"
        isDisabled={!watched?.history.canGoForward}
        onClick={move('forward')}
      />
      <IconButton
        icon={isLoading ? 'close' : 'refresh'}
        label={isLoading ? 'Stop' : 'Reload'}
        isDisabled={!watched}
        onClick={move(isLoading ? 'stop' : 'reload')}
      />
      <AddressBar watched={watched} inputRef={addressRef} />
      <DeviceMenu watched={watched} />
      <IconButton
        icon="eye"
        label="Follow the Agent"
        isPressed={isFollowing}
        onClick={() => client.send({ type: 'follow', isFollowing: !isFollowing })}
      />
    </div>
  );
}
