import type { VNode } from 'preact';
import { Icon } from './icon';

interface Props {
  icon: string;
  label: string;
  onClick: () => void;
  isDisabled?: boolean;
  /** Says in its tooltip why it is disabled. */
  hint?: string | undefined;
  /** Makes it a toggle. */
  isPressed?: boolean;
}

/** A disabled one can still have the keyboard's focus, which it would otherwise drop when its own work disables it. */
export function IconButton({ icon, label, onClick, isDisabled, hint, isPressed }: Props): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      title={hint ? `${label} (${hint})` : label}
      aria-label={label}
      aria-pressed={isPressed}
      aria-disabled={isDisabled}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
