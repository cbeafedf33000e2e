import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TreeStep } from '../../../src/protocol/elementApi';
import type { Point } from '../../../src/protocol/pageApi';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { PointedElement } from '../../../src/protocol/uiElements';
import { useClient } from '../../context';
import { ElementMenu } from './elementMenu';
import { placeOver, pointInPage, type PageSize } from './geometry';
import { usePointing } from './usePointing';

const STEP_OF_KEY: Record<string, TreeStep | undefined> = {
  ArrowUp: 'parent',
  ArrowDown: 'child',
  ArrowLeft: 'previous',
  ArrowRight: 'next',
};

interface Props {
  target: TabKey;
  page: PageSize;
  canvasRef: RefObject<HTMLCanvasElement | null>;
}

/** Lies over the picture and takes the pointer and the keys, so that the page gets neither. */
export function ElementPicker({ target, page, canvasRef }: Props): VNode {
  const client = useClient();
  const layer = useRef<HTMLDivElement>(null);
  const { pointed, pointAt } = usePointing(target);
  const [chosen, setChosen] = useState<PointedElement>();
  const stop = (): void => client.store.update({ isPicking: false });
  const choose = (pointing: Promise<PointedElement | undefined>): void => void pointing.then(setChosen);

  useLayoutEffect(() => {
    const before = document.activeElement;
    layer.current?.focus({ preventScroll: true });
    return () => {
      // After Open Source the editor has the keyboard, and keeps it.
      if (before instanceof HTMLElement && document.hasFocus()) before.focus({ preventScroll: true });
    };
  }, []);
  useEffect(() => {
    const cancel = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') stop();
    };
    addEventListener('keydown', cancel);
    return () => removeEventListener('keydown', cancel);
  }, []);

  const pointOf = (event: MouseEvent): Point | undefined =>
    canvasRef.current ? pointInPage(event, canvasRef.current.getBoundingClientRect(), page) : undefined;
  const pressKey = (event: KeyboardEvent): void => {
    const step = STEP_OF_KEY[event.key];
    if (!step && event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    const middle = { x: page.width / 2, y: page.height / 2 };
    if (step) void pointAt((last) => (last ? { from: last.key, step } : middle));
    else choose(pointAt((last) => (last ? undefined : middle)));
  };
  // The picture decides whether the page may be scrolled.
  const passWheelOn = (event: WheelEvent): void => {
    event.preventDefault();
    canvasRef.current?.dispatchEvent(new WheelEvent('wheel', event));
  };

  const shown = chosen ?? pointed;
  return (
    <>
      <div class="screen picking" style={{ '--page-width': page.width, '--page-height': page.height }}>
        <div
          class="pick-layer"
          ref={layer}
          role="application"
          tabIndex={0}
          aria-label="Element picker. Arrow keys move through the page, Enter picks and Escape cancels."
          onPointerMove={(event) => !chosen && void pointAt(() => pointOf(event), { isPassing: true })}
          onClick={(event) => choose(pointAt(() => pointOf(event)))}
          onContextMenu={(event) => event.preventDefault()}
          onWheel={passWheelOn}
          onKeyDown={pressKey}
        >
          {shown && <div class="highlight" data-by="picker" style={placeOver(shown.box, page)} />}
        </div>
      </div>
      <p class="pick-status" role="status" hidden={chosen !== undefined}>
        {pointed ? (
          <>
            <code>{pointed.tag}</code> {Math.round(pointed.box.width)} × {Math.round(pointed.box.height)}
          </>
        ) : (
          'Click an element, or use the arrow keys. Escape cancels.'
        )}
      </p>
      {chosen && <ElementMenu target={target} element={chosen} page={page} canvasRef={canvasRef} onClose={stop} />}
    </>
  );
}
