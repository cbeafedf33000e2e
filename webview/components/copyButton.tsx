import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { attempt } from '../actions';
import { useClient } from '../context';
import { IconButton } from './iconButton';

const CONFIRMATION_MS = 2000;

interface Props {
  label: string;
  icon?: string;
  isDisabled?: boolean;
  getText: () => string | Promise<string>;
}

export function CopyButton({ label, icon = 'copy', isDisabled, getText }: Props): VNode {
  const client = useClient();
  const [isCopied, setIsCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = async (): Promise<void> => {
    if (!isSecureContext) throw new Error('Your browser lets only an https or localhost page copy. Open one of those.');
    await navigator.clipboard.writeText(await getText());
    setIsCopied(true);
  };
  return (
    <>
      <IconButton
        icon={isCopied ? 'check' : icon}
        label={label}
        isDisabled={isDisabled}
        onClick={() => attempt(client, copy)}
      />
      <span class="visually-hidden" aria-live="polite">
        {isCopied && 'Copied'}
      </span>
    </>
  );
}
