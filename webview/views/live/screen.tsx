import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PersonInput } from '../../../src/protocol/uiInput';
import { Placeholder } from '../../components/placeholder';
import { useClient, useUiState } from '../../context';
import { AgentHighlight, SpotHighlight } from './highlight';
import { forwardKeyboard } from './keyboard';
import { forwardMouse } from './mouse';
import { usePicture } from './usePicture';
import { titleOf, type Watched } from './watched';

interface Props {
  watched: Watched;
  /** The person wants the keyboard back from the page. */
  onLeave: () => void;
}

/**
 * The live picture of one tab, which takes the person's mouse and keyboard. It fills the nearest positioned ancestor.
 * Frames are sent only while one is on show, and a UI shows one at a time.
 */
export function Screen({ watched, onLeave }: Props): VNode {
  const client = useClient();
  const highlight = useUiState('highlight');
  const roomRef = useRef<HTMLDivElement>(null);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const target = watched.key;
  const page = usePicture(target, roomRef, canvasRef);

  useLayoutEffect(() => {
    const canvas = canvasRef.current;
    if (!canvas || !page) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    const send = (event: PersonInput): void => client.send({ type: 'input', target, event });
    const onProblem = (problem: string): void => client.store.update({ problem });
    forwardMouse(canvas, { page, send, signal });
    forwardKeyboard(canvas, { send, onLeave, onProblem, signal });
    return () => listening.abort();
  }, [client, target.session, target.tab, page]);

  return (
    <div class="screen-room" ref={roomRef}>
      <div class="screen" hidden={!page} style={page && { '--page-width': page.width, '--page-height': page.height }}>
        <canvas
          ref={canvasRef}
          tabIndex={0}
          role="application"
          aria-label={`Live page: ${titleOf(watched.tab)}. Keys go to the page; Shift+Escape leaves it.`}
        />
        {page && (
          <div class="highlights">
            <AgentHighlight target={target} page={page} />
            {highlight && <SpotHighlight target={target} page={page} spot={highlight} />}
          </div>
        )}
      </div>
      {!page && <Placeholder icon="loading" title="Waiting for the page…" />}
    </div>
  );
}
