import { Fragment, type VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { BrowserView } from '../../../src/protocol/uiMessages';
import { Placeholder } from '../../components/placeholder';
import { ProblemBanner } from '../../components/problemBanner';
import { useUiState } from '../../context';
import { ApprovalCard } from '../control/approvalCard';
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
  const stage = useRef<HTMLDivElement>(null);
  const [card] = view.cards;
  return (
    <>
      {watched && <TabStrip sessions={view.sessions} watched={watched} />}
      <Toolbar
        watched={watched}
        isFollowing={view.isFollowing}
        isStopped={view.stop !== undefined}
        addressRef={address}
        onEntered={() => stage.current?.focus()}
      />
      <div class="progress" data-active={isOpening || watched?.tab.isLoading} />
      {card && (
        <ApprovalCard
          key={card.id}
          card={card}
          waiting={view.cards.length - 1}
          isTabShown={watched?.key.session === card.session && watched.key.tab === card.tab}
          onAnswer={() => stage.current?.focus()}
        />
      )}
      <ControlBar view={view} />
      <ProblemBanner />
      {/* The keyboard's focus carries over to a tab of the same session, such as a popup. Nothing else does. */}
      <div class="stage" key={watched?.key.session ?? 'none'} tabIndex={-1} ref={stage}>
        <Fragment key={watched?.key.tab}>
          {watched ? <Screen watched={watched} onLeave={() => address.current?.focus()} /> : <NoTab />}
          {watched?.tab.dialog && <PageDialog watched={watched} dialog={watched.tab.dialog} />}
        </Fragment>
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
