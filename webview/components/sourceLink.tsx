import type { VNode } from 'preact';
import { formatPosition, type SourcePlace } from '../../src/protocol/sourcePlace';
import { useClient } from '../context';
import { useCopy } from './useCopy';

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
  const position = formatPosition(place);
  const { copy, isCopied } = useCopy(() => position);
  if (place.path === undefined) return <span class="muted">{label ?? position}</span>;

  const follow = (event: MouseEvent): void => {
    event.stopPropagation();
    if (client.canOpenSource) client.openSource(place);
    else copy();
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
