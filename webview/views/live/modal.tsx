import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  message: string;
  onCancel?: () => void;
  children: ComponentChildren;
}

/** A question over the picture. Its child with `data-first` gets the keyboard, but only if the page had it. */
export function Modal({ title, message, onCancel, children }: Props): VNode {
  const id = useId();
  const scrim = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement;
    if (!(before instanceof HTMLElement) || !before.closest('.screen')) return undefined;
    const first = scrim.current?.querySelector<HTMLElement>('[data-first]');
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () => before.focus({ preventScroll: true });
  }, []);
  return (
    <div
      class="scrim"
      ref={scrim}
      onKeyDown={({ key, isComposing }) => key === 'Escape' && !isComposing && onCancel?.()}
    >
      <div class="dialog" role="alertdialog" aria-labelledby={`${id}-title`} aria-describedby={`${id}-message`}>
        <h2 id={`${id}-title`}>{title}</h2>
        <p id={`${id}-message`}>{message}</p>
        {children}
      </div>
    </div>
  );
}
