import { TillerError } from '../../protocol/errors';
import type { ScrollDirection } from '../../protocol/pageApi';
import { openFrame } from '../approvals/closedContent';
import { locate, namesTarget, patiently, pointOf, reach } from './locate';
import { sendMouse } from './mouse';
import type { StepContext, StepResult } from './step';

const DIRECTIONS: ScrollDirection[] = ['up', 'down', 'left', 'right', 'top', 'bottom'];
const WHEEL_PIXELS = 400;
const FAR_PIXELS = 100_000;
/** An endless list fetches more once it sees its own end. */
const REACTION_MS = 150;

interface Movement {
  direction: ScrollDirection;
  pixels: number | null;
}

export async function scroll(context: StepContext): Promise<StepResult> {
  const { turn, step, settler } = context;
  const target = namesTarget(step) ? await locate(context) : undefined;
  await settler.watch(target?.document);
  if (target && step.value === undefined) {
    await patiently(turn, () => reach(turn, target, 'hover'));
    return { patienceMs: REACTION_MS };
  }
  const { direction, pixels } = parseMovement(step.value ?? 'down');
  const point = await pointOf(context);
  if (point) {
    const distance = direction === 'top' || direction === 'bottom' ? FAR_PIXELS : (pixels ?? WHEEL_PIXELS);
    const delta = ['up', 'left', 'top'].includes(direction) ? -distance : distance;
    const [deltaX, deltaY] = direction === 'left' || direction === 'right' ? [delta, 0] : [0, delta];
    await sendMouse(turn, point, [{ type: 'mouseMoved' }, { type: 'mouseWheel', deltaX, deltaY }]);
    return { patienceMs: REACTION_MS };
  }

  const isFrame = target && (await turn.call(target.document, 'facts', target.id)).role === 'frame';
  const inFrame = isFrame ? await turn.run(() => openFrame(turn, target)) : undefined;
  const document = inFrame ?? target?.document ?? turn.tab.documents.main;
  const { moved, percent } = await turn.call(
    document,
    'scroll',
    inFrame ? null : (target?.id ?? null),
    direction,
    pixels,
  );
  return moved
    ? { remark: `Scrolled to ${percent}%.`, patienceMs: REACTION_MS }
    : { remark: 'It scrolls no further that way.' };
}

/** Reads `down`, `up 300`, `bottom` or a signed number of pixels. */
function parseMovement(value: string): Movement {
  const [, word = '', number] = /^\s*([a-z]*)\s*(-?\d+)?\s*(?:px)?\s*$/.exec(value.toLowerCase()) ?? [];
  const implied = number === undefined ? undefined : Number(number) < 0 ? 'up' : 'down';
  const direction = word ? DIRECTIONS.find((known) => known === word) : implied;
  if (direction) return { direction, pixels: number === undefined ? null : Math.abs(Number(number)) };
  throw new TillerError(
    'invalid_input',
    `A scroll's value is one of ${DIRECTIONS.join(', ')}, with pixels if you like: "down 300".`,
  );
}
