import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hasCode } from '../../../src/protocol/errors';
import type { Box } from '../../../src/protocol/pageApi';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { Spot } from '../../../src/protocol/uiViews';
import { useClient } from '../../context';
import { placeOver, type PageSize } from './geometry';
import { useLiveEvent } from './useLiveEvent';

/** As long as the mark takes to fade in highlight.css. */
const AGENT_MARK_MS = 1600;

interface Props {
  target: TabKey;
  page: PageSize;
}

/** Marks for a moment what an agent acts on. */
export function AgentHighlight({ target, page }: Props): VNode | null {
  const [mark, setMark] = useState<{ box: Box; number: number }>();
  useLiveEvent(target, 'acting', ({ box }) => setMark((last) => ({ box, number: (last?.number ?? 0) + 1 })));
  useEffect(() => {
    const timer = setTimeout(() => setMark(undefined), AGENT_MARK_MS);
    return () => clearTimeout(timer);
  }, [mark]);
  if (!mark) return null;
  return <div key={mark.number} class="highlight" data-by="agent" style={placeOver(mark.box, page)} />;
}

/** Marks the element of a ref or a line of the snapshot, and says on which side it is if it is out of view. */
export function SpotHighlight({ target, page, spot }: Props & { spot: Spot }): VNode | null {
  const client = useClient();
  const [box, setBox] = useState<Box>();
  useEffect(() => {
    let isWanted = true;
    client.call('panel_locate', { ...target, spot }).then(
      (found) => isWanted && setBox(found.box),
      (error: unknown) => {
        if (isWanted) setBox(undefined);
        if (!hasCode(error, 'stale_ref', 'cancelled', 'tab_gone', 'session_gone')) reportError(error);
      },
    );
    return () => (isWanted = false);
  }, [client, target.session, target.tab, spot, page]);
  if (!box) return null;
  const side = sideOf(box, page);
  if (side) return <div class="highlight-beyond" data-side={side} />;
  return <div class="highlight" data-by="person" style={placeOver(box, page)} />;
}

function sideOf({ x, y, width, height }: Box, page: PageSize): string | undefined {
  if (y + height <= 0) return 'top';
  if (y >= page.height) return 'bottom';
  if (x + width <= 0) return 'left';
  return x >= page.width ? 'right' : undefined;
}
