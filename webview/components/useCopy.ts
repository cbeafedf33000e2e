import { useEffect, useState } from 'preact/hooks';
import { attempt } from '../actions';
import { useClient } from '../context';

const CONFIRMATION_MS = 2000;

/** Puts a text on the clipboard. `isCopied` holds for a moment afterwards. */
export function useCopy(getText: () => string | Promise<string>): { copy: () => void; isCopied: boolean } {
  const client = useClient();
  const [isCopied, setIsCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return undefined;
    const timer = setTimeout(() => setIsCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  const write = async (): Promise<void> => {
    if (!isSecureContext) throw new Error('Your browser lets only an https or localhost page copy. Open one of those.');
    await navigator.clipboard.writeText(await getText());
    setIsCopied(true);
  };
  return { copy: () => attempt(client, write), isCopied };
}
