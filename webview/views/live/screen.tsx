import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Placeholder } from '../../components/placeholder';
import { useClient, useUiState } from '../../context';
import { forwardPaste } from './clipboard';
import { forwardComposition } from './composition';
import { CopyOut } from './copyOut';
import { ElementPicker } from './elementPicker';
import { FileChooser, FileTransfer } from './fileDialogs';
import { forwardFileDrops, type Delivery } from './files';
import { AgentHighlight, SpotHighlight } from './highlight';
import { forwardKeyboard } from './keyboard';
import { KeyField } from './keyField';
import { forwardMouse } from './mouse';
import { Pickers } from './pickers';
import type { Surface } from './surface';
import { forwardTouch } from './touch';
import { useLiveEvent } from './useLiveEvent';
import { usePicture } from './usePicture';
import type { Watched } from './watched';

interface Props {
  watched: Watched;
  /** The person wants the keyboard back from the page. */
  onLeave: () => void;
}

/**
 * The live picture of one tab, which takes the person's input. It fills the nearest positioned ancestor.
 * Frames are sent only while one is on show, and a UI shows one at a time.
 */
export function Screen({ watched, onLeave }: Props): VNode {
  const client = useClient();
  const highlight = useUiState('highlight');
  const isPicking = useUiState('isPicking');
  const roomRef = useRef<HTMLDivElement>(null);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const keysRef = useRef<HTMLInputElement>(null);
  const [delivery, setDelivery] = useState<Delivery>();
  const [cursor, setCursor] = useState<string>();
  const target = watched.key;
  const { hasTouch } = watched.tab.screen;
  const page = usePicture(target, roomRef, canvasRef);
  useLiveEvent(target, 'cursor', (event) => setCursor(event.cursor));

  // These may change in the middle of a gesture, which new listeners would lose.
  const latest = useRef({ page, hasTouch });
  latest.current = { page, hasTouch };

  useLayoutEffect(() => {
    const canvas = canvasRef.current;
    const keys = keysRef.current;
    if (!canvas || !keys || !page) return undefined;
    const listening = new AbortController();
    const surface: Surface = {
      canvas,
      keys,
      page: () => latest.current.page ?? page,
      hasTouch: () => latest.current.hasTouch,
      send: (event) => client.send({ type: 'input', target, event }),
      onProblem: (problem) => client.store.update({ problem }),
      signal: listening.signal,
    };
    forwardMouse(surface);
    forwardTouch(surface);
    forwardKeyboard(surface, onLeave);
    forwardComposition(surface);
    forwardPaste(surface);
    forwardFileDrops(surface, setDelivery);
    return () => listening.abort();
  }, [client, target.session, target.tab, page !== undefined]);

  return (
    <div class="screen-room" ref={roomRef}>
      <div class="screen" hidden={!page} style={page && { '--page-width': page.width, '--page-height': page.height }}>
        <canvas
          ref={canvasRef}
          tabIndex={-1}
          role="img"
          aria-label="Picture of the page"
          data-touch={hasTouch}
          style={{ cursor: hasTouch ? undefined : cursor }}
          onFocus={() => keysRef.current?.focus({ preventScroll: true })}
        />
        {page && <KeyField watched={watched} page={page} keysRef={keysRef} />}
        {page && (
          <div class="highlights">
            <AgentHighlight target={target} page={page} />
            {highlight && <SpotHighlight target={target} page={page} spot={highlight} />}
          </div>
        )}
      </div>
      {!page && <Placeholder icon="loading" title="Waiting for the page…" />}
      {page && <Pickers target={target} page={page} canvasRef={canvasRef} />}
      {page && isPicking && <ElementPicker target={target} page={page} canvasRef={canvasRef} />}
      <CopyOut target={target} />
      <FileChooser target={target} onChosen={(files) => setDelivery({ files })} />
      {delivery && <FileTransfer target={target} delivery={delivery} onEnd={() => setDelivery(undefined)} />}
    </div>
  );
}
