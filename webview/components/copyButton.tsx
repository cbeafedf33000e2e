import type { VNode } from 'preact';
import { IconButton } from './iconButton';
import { useCopy } from './useCopy';

interface Props {
  label: string;
  icon?: string;
  isDisabled?: boolean;
  getText: () => string | Promise<string>;
}

export function CopyButton({ label, icon = 'copy', isDisabled, getText }: Props): VNode {
  const { copy, isCopied } = useCopy(getText);
  return (
    <>
      <IconButton icon={isCopied ? 'check' : icon} label={label} isDisabled={isDisabled} onClick={copy} />
      <span class="visually-hidden" aria-live="polite">
        {isCopied && 'Copied'}
      </span>
    </>
  );
}
