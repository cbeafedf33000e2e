import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Picker } from '../../../src/protocol/liveApi';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { attempt } from '../../actions';
import { useClient } from '../../context';
import { runsOf } from '../../runsOf';
import type { PageSize } from './geometry';
import { Popover } from './popover';
import { isTouchDevice } from './keyField';
import { useLiveEvent } from './useLiveEvent';

const MAX_ROWS = 12;

interface Props {
  target: TabKey;
  page: PageSize;
  canvasRef: RefObject<HTMLCanvasElement | null>;
}

interface PickerProps<Kind> {
  picker: Extract<Picker, { kind: Kind }>;
  onPick: (value: string) => void;
}

/** Stands in for the lists, calendars and colour pickers that the browser draws outside the page. */
export function Pickers({ target, page, canvasRef }: Props): VNode | null {
  const client = useClient();
  const [picker, setPicker] = useState<Picker>();
  useLiveEvent(target, 'picker', (event) => setPicker(event.picker));
  if (!picker) return null;
  const close = (): void => {
    setPicker(undefined);
    canvasRef.current?.focus({ preventScroll: true });
  };
  const pick = (value: string): void => {
    attempt(client, () => client.call('panel_pick', { ...target, value }));
    close();
  };
  return (
    <Popover box={picker.box} page={page} canvasRef={canvasRef} onClose={close}>
      {picker.kind === 'list' ? (
        <ListPicker picker={picker} onPick={pick} />
      ) : (
        <ValuePicker picker={picker} onPick={pick} />
      )}
    </Popover>
  );
}

/** A list box of the person's own browser, which brings arrow keys and typing ahead with it. */
function ListPicker({ picker: { label, options, selectedIndex }, onPick }: PickerProps<'list'>): VNode {
  const list = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (!list.current) return;
    list.current.value = String(selectedIndex);
    list.current.focus({ preventScroll: true });
  }, [options]);
  const pick = (): void => {
    if (list.current?.value) onPick(list.current.value);
  };
  const runs = runsOf(options, ({ group }) => group);
  const rowCount = options.length + runs.filter(({ key }) => key !== undefined).length;
  return (
    <select
      ref={list}
      class="picker-list"
      aria-label={label || 'Options'}
      size={Math.max(2, Math.min(rowCount, MAX_ROWS))}
      onClick={({ target }) => target instanceof HTMLOptionElement && !target.disabled && onPick(target.value)}
      onChange={() => isTouchDevice() && pick()}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== 'Tab') return;
        event.preventDefault();
        pick();
      }}
    >
      {runs.map(({ key: group, members }) => {
        const rows = members.map(({ index, label: text, isDisabled }) => (
          <option key={index} value={index} disabled={isDisabled}>
            {text}
          </option>
        ));
        return group === undefined ? rows : <optgroup label={group}>{rows}</optgroup>;
      })}
    </select>
  );
}

/** The same kind of field in the person's own browser, which has a picker that they can see. */
function ValuePicker({ picker, onPick }: PickerProps<'value'>): VNode {
  const { label, type, value, min, max, step } = picker;
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!field.current) return;
    Object.assign(field.current, { type, min, max, step, value });
    field.current.focus({ preventScroll: true });
  }, [picker]);
  const pick = (): void => {
    if (field.current?.reportValidity()) onPick(field.current.value);
  };
  return (
    <div class="picker-value">
      <input
        ref={field}
        class="field"
        aria-label={label || 'Value'}
        onKeyDown={({ key }) => key === 'Enter' && type !== 'color' && pick()}
      />
      <button type="button" class="button" onClick={pick}>
        Set
      </button>
    </div>
  );
}
