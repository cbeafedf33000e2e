import type { VNode } from 'preact';
import { Icon } from './icon';

interface Props {
  icon: string;
  label: string;
  onClick: () => void;
  isDisabled?: boolean;
  /** Makes it a toggle. */
  isPressed?: boolean;
}

export function IconButton({ icon, label, onClick, isDisabled, isPressed }: Props): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={isPressed}
      disabled={isDisabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
