import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { BrowserView } from '../../../src/protocol/uiMessages';
import { Placeholder } from '../../components/placeholder';
import { ProblemBanner } from '../../components/problemBanner';
import { useUiState } from '../../context';
import { ControlBar } from '../control/controlBar';
import { PageDialog } from './pageDialog';
import { Screen } from './screen';
import { TabStrip } from './tabStrip';
import { Toolbar } from './toolbar';
import { findWatched } from './watched';

export function LiveView({ view }: { view: BrowserView }): VNode {
  const isOpening = useUiState('isOpening');
  const address = useRef<HTMLInputElement>(null);
  const watched = findWatched(view);
  // What belongs to one tab starts afresh on another. Above all, the keyboard's focus does not carry over.
  const tabId = watched && `${watched.key.session}/${watched.key.tab}`;
  return (
    <>
      {watched && <TabStrip sessions={view.sessions} watched={watched} />}
      <Toolbar watched={watched} isFollowing={view.isFollowing} addressRef={address} />
      <div class="progress" data-active={isOpening || watched?.tab.isLoading} />
      <ControlBar view={view} />
      <ProblemBanner />
      <div class="stage" key={tabId}>
        {watched ? <Screen watched={watched} onLeave={() => address.current?.focus()} /> : <NoTab />}
        {watched?.tab.dialog && <PageDialog target={watched.key} dialog={watched.tab.dialog} />}
      </div>
    </>
  );
}

function NoTab(): VNode {
  if (useUiState('isOpening')) return <Placeholder icon="loading" title="Starting the browser…" />;
  return (
    <Placeholder icon="globe" title="No page is open">
      <p>When an agent opens a page, you will see it here, live. To browse yourself, enter an address above.</p>
    </Placeholder>
  );
}
