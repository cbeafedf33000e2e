import type { VNode } from 'preact';
import type { PanelInput } from '../../../src/protocol/uiCommands';
import type { ScreenView } from '../../../src/protocol/uiLive';
import { attempt } from '../../actions';
import { Icon } from '../../components/icon';
import { useClient } from '../../context';
import { isWatchOnly, TAKE_OVER_FIRST, type Watched } from './watched';

type Choice = Pick<PanelInput<'panel_device'>, 'device' | 'viewport'>;

const DEVICES = ['iPhone SE', 'iPhone 15', 'Pixel 7', 'Galaxy S24', 'iPad Mini', 'iPad Pro 11'];
const SIZES = ['768x1024', '1024x768', '1440x900', '1920x1080'];

export function DeviceMenu({ watched }: { watched: Watched | undefined }): VNode {
  const client = useClient();
  const screen = watched?.tab.screen;
  const current = screen && !screen.isDefault ? describe(screen) : undefined;
  const title = current ? `Device Size: ${current}` : 'Device Size';
  const isLocked = isWatchOnly(watched);
  const choose = (value: string): void => {
    if (!watched) return;
    const choice = choiceOf(value, watched.tab.screen);
    attempt(client, () => client.call('panel_device', { ...watched.key, ...choice }));
  };
  return (
    <div class="select device-menu" data-active={current !== undefined}>
      <Icon name="device-mobile" />
      <select
        aria-label="Device Size"
        title={isLocked ? `${title} (${TAKE_OVER_FIRST})` : title}
        disabled={isLocked || !watched}
        value={current ? 'current' : 'default'}
        onChange={({ currentTarget }) => {
          choose(currentTarget.value);
          // The menu shows what is in force, which only the runtime can say.
          currentTarget.value = current ? 'current' : 'default';
        }}
      >
        {current && <option value="current">{current}</option>}
        <option value="default">Default Size</option>
        <option value="fit">Fit to Panel</option>
        <option value="rotate" disabled={!screen?.viewport}>
          Rotate
        </option>
        <optgroup label="Devices">
          {DEVICES.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </optgroup>
        <optgroup label="Sizes">
          {SIZES.map((size) => (
            <option key={size} value={size}>
              {size.replace('x', ' × ')}
            </option>
          ))}
        </optgroup>
      </select>
    </div>
  );
}

function describe({ device, viewport }: ScreenView): string {
  return [device, viewport && `${viewport.width} × ${viewport.height}`].filter(Boolean).join(', ');
}

function choiceOf(value: string, { device, viewport }: ScreenView): Choice {
  if (DEVICES.includes(value)) return { device: value };
  if (SIZES.includes(value)) return { viewport: value };
  if (value === 'rotate') return { device, viewport: viewport && `${viewport.height}x${viewport.width}` };
  const room = value === 'fit' ? document.querySelector('.screen-room') : null;
  return room ? { viewport: `${room.clientWidth}x${room.clientHeight}` } : {};
}
