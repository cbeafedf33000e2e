import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatPosition, type SourcePlace } from '../../src/protocol/sourcePlace';
import { attempt } from '../actions';
import { useClient } from '../context';

const CONFIRMATION_MS = 2000;

interface Props {
  place: SourcePlace;
  /** The default is `file:line:column`. */
  label?: string;
  /** For a link in a table that the arrow keys move through. */
  isOutOfTabOrder?: boolean;
}

/** Opens a place in the editor. The dashboard has no editor, so there it copies the position. */
export function SourceLink({ place, label, isOutOfTabOrder }: Props): VNode {
  const client = useClient();
  const [isCopied, setIsCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setIsCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const position = formatPosition(place);
  if (place.path === undefined) return <span class="muted">{label ?? position}</span>;

  const copy = async (): Promise<void> => {
    if (!isSecureContext) throw new Error('Your browser lets only an https or localhost page copy. Open one of those.');
    await navigator.clipboard.writeText(position);
    setIsCopied(true);
  };
  const follow = (event: MouseEvent): void => {
    event.stopPropagation();
    if (client.canOpenSource) client.openSource(place);
    else attempt(client, copy);
  };
  return (
    <>
      <button
        type="button"
        class="source-link"
        title={`${client.canOpenSource ? 'Open' : 'Copy'} ${position}`}
        tabIndex={isOutOfTabOrder ? -1 : undefined}
        onClick={follow}
      >
        {label ?? position}
      </button>
      <span class="muted" aria-live="polite">
        {isCopied && ' Copied'}
      </span>
    </>
  );
}
