import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PanelInput } from '../../../src/protocol/uiCommands';
import type { ControlView } from '../../../src/protocol/uiControl';
import { Icon } from '../../components/icon';

export type Act = (action: PanelInput<'panel_control'>['action']) => () => void;

/** Who has the tab. One button serves both ways, so that it keeps the keyboard's focus. */
export function Holder({ control, act }: { control: ControlView; act: Act }): VNode {
  const { request } = control;
  const isHeld = control.mode === 'held';
  const hasTried = useStrayInput(!isHeld);
  const state = isHeld ? 'held' : request ? 'asking' : hasTried ? 'tried' : 'watching';
  const icon = { held: 'person', asking: 'bell-dot', tried: 'lock', watching: 'eye' }[state];
  return (
    <div class="control-row" data-state={state}>
      <Icon name={icon} />
      <p role="status">
        {state === 'watching' && 'Watching. The agent has this tab.'}
        {state === 'tried' && 'Take over to use this page.'}
        {isHeld && <strong>You have this tab. </strong>}
        {isHeld && !request && 'Agents are kept out of it.'}
        {request && !isHeld && (
          <strong>
            <bdi>{request.agent}</bdi> needs you:{' '}
          </strong>
        )}
        {request && <bdi>{request.text}</bdi>}
      </p>
      <div class="control-buttons">
        <button
          type="button"
          class={state === 'watching' ? 'button secondary' : 'button'}
          onClick={act(isHeld ? 'handBack' : 'takeOver')}
        >
          {isHeld ? 'Hand Back' : 'Take Over'}
        </button>
        {state === 'asking' && (
          <button type="button" class="button secondary" onClick={act('decline')}>
            Decline
          </button>
        )}
      </div>
    </div>
  );
}

/** Whether the person has tried the picture or the page's controls while they only watch. */
function useStrayInput(isWatching: boolean): boolean {
  const [hasTried, setHasTried] = useState(false);
  useEffect(() => {
    setHasTried(false);
    if (!isWatching) return undefined;
    const listening = new AbortController();
    const notice = (event: Event): void => {
      if (isMeantForPage(event)) setHasTried(true);
    };
    for (const type of ['pointerdown', 'keydown', 'wheel']) {
      document.addEventListener(type, notice, { capture: true, passive: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [isWatching]);
  return hasTried;
}

function isMeantForPage(event: Event): boolean {
  const { target } = event;
  if (!(target instanceof Element) || !target.closest('.stage, .page-controls') || target.closest('.scrim')) {
    return false;
  }
  // Moving on, and selecting or copying the address, ask nothing of the page.
  if (event instanceof KeyboardEvent) {
    return !event.ctrlKey && !event.metaKey && /^(.|Enter|Backspace)$/u.test(event.key);
  }
  return !target.matches('.address');
}
