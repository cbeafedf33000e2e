import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { BrowserView } from '../../src/protocol/uiMessages';
import { useSize } from '../components/useSize';
import { useField } from '../store';
import { LiveView } from '../views/live/liveView';
import { findWatched } from '../views/live/watched';
import { Drawer } from './drawer';
import { storedLayout } from './layout';

const MIN_WIDTH_BESIDE = 720;

/** The live view, and the drawer of other views under it or beside it. */
export function Workspace({ view }: { view: BrowserView }): VNode {
  const layout = useMemo(storedLayout, []);
  const ref = useRef<HTMLDivElement>(null);
  const fitsBeside = useSize(ref).width >= MIN_WIDTH_BESIDE;
  const isOpen = useField(layout, 'isOpen');
  const isBeside = useField(layout, 'isBeside') && fitsBeside && isOpen;
  return (
    <div class="workspace" data-beside={isBeside} ref={ref}>
      <div class="live-pane">
        <LiveView view={view} />
      </div>
      <Drawer layout={layout} isBeside={isBeside} fitsBeside={fitsBeside} target={findWatched(view)?.key} />
    </div>
  );
}
