import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ControlView } from '../../../src/protocol/uiControl';
import type { BrowserView } from '../../../src/protocol/uiMessages';
import { shorten } from '../../../src/protocol/shorten';
import { attempt, pickTab } from '../../actions';
import { Icon } from '../../components/icon';
import { IconButton } from '../../components/iconButton';
import { useClient } from '../../context';
import { findWatched, isWatchOnly, titleOf, type Watched } from '../live/watched';
import { StopBanner } from '../stop/stopControls';
import { Holder, type Act } from './holder';
import { RefusalRow } from './refusalRow';
import { ServerQuestionRow } from './serverQuestionRow';

/** A page chooses its title, and a long one would leave a narrow panel no room for the picture. */
const MAX_TITLE_LENGTH = 50;

/** Who has the tab on show, the way to change that, and what agents want of the person. */
export function ControlBar({ view }: { view: BrowserView }): VNode {
  const client = useClient();
  const watched = findWatched(view);
  const bar = useRef<HTMLElement>(null);
  // For a button that goes away once pressed, and would take the keyboard's focus with it.
  const keepFocus = (): void => bar.current?.focus();
  const act: Act = (action) => () => {
    if (action === 'decline' || action === 'dismissNote') keepFocus();
    if (watched) attempt(client, () => client.call('panel_control', { ...watched.key, action }));
  };
  const control = watched?.tab.control;
  const [asked, ...askedLater] = view.serverQuestions;
  const isAnyTabAsking = view.sessions.some(({ tabs }) => tabs.some((tab) => isAsking(tab.control)));
  useTitleMark(
    view.cards.length > 0 || view.serverQuestions.some(({ agent }) => agent !== undefined) || isAnyTabAsking,
  );
  return (
    <section class="control" aria-label="Control" tabIndex={-1} ref={bar}>
      {view.stop && <StopBanner stop={view.stop} onResume={keepFocus} />}
      {asked && <ServerQuestionRow key={asked.server} {...asked} more={askedLater.length} onAnswer={keepFocus} />}
      <Elsewhere view={view} watched={watched} onShow={keepFocus} />
      {control?.note && (
        <div class="control-row">
          <Icon name="info" />
          <p role="status">
            <strong>
              <bdi>{control.note.agent}</bdi> says:
            </strong>{' '}
            <bdi>{control.note.text}</bdi>
          </p>
          <IconButton icon="close" label="Dismiss Message" onClick={act('dismissNote')} />
        </div>
      )}
      {watched?.tab.refusal && <RefusalRow refusal={watched.tab.refusal} isWatchOnly={isWatchOnly(watched)} />}
      {watched?.tab.isPaused && (
        <div class="control-row">
          <Icon name="debug-pause" />
          <p role="status">Paused in the debugger. The page takes no input until you continue.</p>
        </div>
      )}
      {control && control.mode !== 'own' && <Holder control={control} act={act} />}
    </section>
  );
}

interface ElsewhereProps {
  view: BrowserView;
  watched: Watched | undefined;
  onShow: () => void;
}

/** The first tab out of sight that waits for the person. */
function Elsewhere({ view, watched, onShow }: ElsewhereProps): VNode | null {
  const client = useClient();
  const others = view.sessions
    .flatMap(({ id, tabs }) => tabs.map((tab) => ({ session: id, tab })))
    .filter(({ tab }) => tab !== watched?.tab);
  const isHolding = watched?.tab.control.mode === 'held';
  const asking = others.find(({ tab }) => isAsking(tab.control));
  const held = isHolding ? undefined : others.find(({ tab }) => tab.control.mode === 'held');
  const found = asking ?? held ?? others.find(({ tab }) => tab.control.note);
  if (!found) return null;
  const { session, tab } = found;
  const show = (): void => {
    onShow();
    pickTab(client, { session, tab: tab.id });
  };
  const lead = asking ? 'An agent needs you in' : held ? 'You still hold' : 'An agent left a message in';
  return (
    <div class="control-row" data-state={asking ? 'asking' : undefined}>
      <Icon name={asking ? 'bell-dot' : 'info'} />
      <p role="status">
        {lead} another tab: <bdi>{shorten(titleOf(tab), MAX_TITLE_LENGTH)}</bdi>
      </p>
      <button type="button" class="button secondary" onClick={show}>
        Show Tab
      </button>
    </div>
  );
}

function isAsking({ mode, request }: ControlView): boolean {
  return request !== undefined && mode !== 'held';
}

/** A dashboard in a background tab shows nothing but its title. */
function useTitleMark(isNeeded: boolean): void {
  useEffect(() => {
    if (!isNeeded) return undefined;
    const { title } = document;
    document.title = `An agent needs you · ${title}`;
    return () => void (document.title = title);
  }, [isNeeded]);
}
