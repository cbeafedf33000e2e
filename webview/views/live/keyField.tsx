import type { RefObject, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Field } from '../../../src/protocol/liveApi';
import { IconButton } from '../../components/iconButton';
import { placeOver, type PageSize } from './geometry';
import { useLiveEvent } from './useLiveEvent';
import { titleOf, type Watched } from './watched';

interface Props {
  watched: Watched;
  page: PageSize;
  keysRef: RefObject<HTMLInputElement | null>;
}

export function isTouchDevice(): boolean {
  return matchMedia('(pointer: coarse)').matches;
}

/**
 * The unseen field that takes the keyboard for the page. It lies over the page's own field, so that an input method
 * shows its choices there, and a phone keeps that place above its keyboard.
 */
export function KeyField({ watched, page, keysRef }: Props): VNode {
  const [field, setField] = useState<Field>();

  /** An on-screen keyboard comes, goes or changes only as a field takes the focus. */
  const refocus = (): void => {
    keysRef.current?.blur();
    keysRef.current?.focus({ preventScroll: true });
  };

  useLiveEvent(watched.key, 'focus', ({ field: next }) => {
    setField(next);
    const keys = keysRef.current;
    if (!keys) return;
    const isOnScreen = isTouchDevice();
    const inputMode = isOnScreen ? (next?.inputMode ?? 'none') : 'text';
    // A phone's keyboard would otherwise learn the password.
    const type = isOnScreen && next?.isSecret ? 'password' : 'text';
    if (keys.inputMode === inputMode && keys.type === type) return;
    Object.assign(keys, { inputMode, type });
    if (isOnScreen && document.activeElement === keys) refocus();
  });

  return (
    <>
      <div class="key-field">
        <input
          ref={keysRef}
          style={field && placeOver(field.box, page)}
          aria-label={`Live page: ${titleOf(watched.tab)}. Keys go to the page; Shift+Escape leaves it.`}
          autocomplete="off"
          autocapitalize="off"
          autocorrect="off"
          spellcheck={false}
        />
      </div>
      {field && isTouchDevice() && (
        <div class="show-keyboard">
          <IconButton icon="record-keys" label="Show Keyboard" onClick={refocus} />
        </div>
      )}
    </>
  );
}
