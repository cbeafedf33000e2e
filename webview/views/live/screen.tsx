import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PersonInput } from '../../../src/protocol/uiInput';
import { Placeholder } from '../../components/placeholder';
import { useClient } from '../../context';
import { forwardKeyboard } from './keyboard';
import { forwardMouse } from './mouse';
import { titleOf, type Watched } from './watched';

interface Props {
  watched: Watched;
  /** The person wants the keyboard back from the page. */
  onLeave: () => void;
}

/** The live picture of one tab, which takes the person's mouse and keyboard. */
export function Screen({ watched, onLeave }: Props): VNode {
  const client = useClient();
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const [hasPicture, setHasPicture] = useState(false);
  const target = watched.key;

  useLayoutEffect(() => {
    const canvas = canvasRef.current;
    if (!canvas) return undefined;
    const page = { width: 0, height: 0 };
    const stopDrawing = client.onFrame.on(({ frame, picture }) => {
      if (frame.session !== target.session || frame.tab !== target.tab) return;
      page.width = frame.width;
      page.height = frame.height;
      draw(canvas, picture);
      setHasPicture(true);
    });

    const listening = new AbortController();
    const { signal } = listening;
    const send = (event: PersonInput): void => client.send({ type: 'input', target, event });
    const onProblem = (problem: string): void => client.store.update({ problem });
    forwardMouse(canvas, { page, send, signal });
    forwardKeyboard(canvas, { send, onLeave, onProblem, signal });
    return () => {
      stopDrawing();
      listening.abort();
    };
  }, [client, target.session, target.tab]);

  return (
    <>
      <canvas
        ref={canvasRef}
        class="screen"
        hidden={!hasPicture}
        tabIndex={0}
        role="application"
        aria-label={`Live page: ${titleOf(watched.tab)}. Keys go to the page; Shift+Escape leaves it.`}
      />
      {!hasPicture && <Placeholder icon="loading" title="Waiting for the page…" />}
    </>
  );
}

function draw(canvas: HTMLCanvasElement, picture: ImageBitmap): void {
  // Setting a size clears the canvas and lays the view out again, even if it is the same.
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext('2d', { alpha: false })?.drawImage(picture, 0, 0);
}
