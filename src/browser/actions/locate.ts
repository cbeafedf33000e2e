import { hasCode, TillerError } from '../../protocol/errors';
import type { AimPurpose, Point } from '../../protocol/pageApi';
import { openFrame } from '../approvals/closedContent';
import { stepGuardOf } from '../approvals/stepGuard';
import { announceAim } from '../live/aims';
import { ignoreDocumentGone } from '../pageDocument';
import { findTargets, onlyBest, targetOfRef, type Target } from '../target';
import type { Turn } from '../turn';
import type { Step, StepContext } from './step';
import { notesOf, type Slot } from './stepNotes';
import { inVisualViewport, panTo } from './visualViewport';

/** Long enough for a fade or a re-render, and short enough that a refusal comes within a second. */
const RETRY_MS = 450;
const RETRY_PAUSE_MS = 40;

/** Tries again for a moment while the page says "not yet". */
export async function patiently<Result>(turn: Turn, attempt: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + RETRY_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'covered', 'disabled', 'not_visible', 'not_found') || Date.now() >= deadline) throw error;
      await turn.pause(RETRY_PAUSE_MS);
    }
  }
}

export function namesTarget({ ref, text }: Step): boolean {
  return ref !== undefined || text !== undefined;
}

/** The step's element, by ref or by text. Of several with that text, those with a role in `preferred` win. */
export async function locate({ turn, step }: StepContext, preferred?: ReadonlySet<string>): Promise<Target> {
  if (step.ref !== undefined) return noted(turn, 'target', targetOfRef(turn.tab, step.ref));
  if (!step.text?.trim()) throw new TillerError('invalid_input', `${step.action} needs a target: ref or text.`);
  return noted(turn, 'target', await locateByText(turn, step.text, preferred));
}

export function noted(turn: Turn, slot: Slot, target: Target): Target {
  stepGuardOf(turn)?.found(target);
  notesOf(turn)?.element(slot, target);
  return target;
}

export function locateByText(turn: Turn, text: string, preferred?: ReadonlySet<string>): Promise<Target> {
  return patiently(turn, async () => {
    const matches = await findTargets(turn, text);
    const suited = matches.filter(({ role }) => preferred?.has(role));
    return onlyBest(suited.length > 0 ? suited : matches, text);
  });
}

/** The step's coordinates, if it has them in place of an element. */
export async function pointOf({ turn, step }: StepContext): Promise<Point | undefined> {
  if (namesTarget(step) || (step.x === undefined && step.y === undefined)) return undefined;
  if (step.x === undefined || step.y === undefined) throw new TillerError('invalid_input', 'Give both x and y.');
  const point = await onScreen(turn, 'target', { x: step.x, y: step.y });
  announceAim(turn.tab, point);
  return point;
}

export async function onScreen(turn: Turn, slot: Slot, point: Point): Promise<Point> {
  const noting = notesOf(turn)?.point(slot, point);
  const { width, height } = await turn.call(turn.tab.documents.main, 'viewport');
  if (noting) await turn.run(() => noting);
  if (point.x >= 0 && point.y >= 0 && point.x < width && point.y < height) return point;
  throw new TillerError(
    'invalid_input',
    `${point.x},${point.y} is outside the ${width}x${height} viewport. Scroll first.`,
  );
}

/** There is no frame or phone screen to aim through, so the page alone can do it. */
export function isAimedDirectly({ tab }: Turn, { document }: Target): boolean {
  return !document.owner && !tab.emulation.settings.device?.isMobile;
}

/** Scrolls until a point of the target is on top and on screen. Returns it as input events take it. */
export async function reach(turn: Turn, target: Target, purpose: AimPurpose): Promise<Point> {
  const point = await uncover(turn, target, purpose);
  if (!turn.tab.emulation.settings.device?.isMobile) return point;
  const shown = await inVisualViewport(turn, point);
  if (shown) return shown;
  await panTo(turn, target, purpose);
  await nextFrames(turn, 2);
  const panned = await inVisualViewport(turn, await uncover(turn, target, purpose));
  if (panned) return panned;
  throw new TillerError('not_visible', "The target cannot be brought onto the device's screen. Try a wider viewport.");
}

/** Scrolls until a point of the target is on top in its own frame and in every frame around it. */
async function uncover(turn: Turn, { document, id }: Target, purpose: AimPurpose): Promise<Point> {
  let aim = await turn.call(document, 'aim', id, purpose);
  let hasScrolled = aim.scrolled;
  for (let owner = document.owner; owner; owner = owner.document.owner) {
    aim = await turn.call(owner.document, 'aimThroughFrame', owner.id, { x: aim.x, y: aim.y });
    hasScrolled ||= aim.scrolled;
  }
  // The browser routes input to frames by the last picture that it drew.
  if (hasScrolled && document.owner && purpose !== 'type') await nextFrames(turn, 2);
  announceAim(turn.tab, { document, id });
  return { x: aim.x, y: aim.y };
}

export async function nextFrames(turn: Turn, count = 1): Promise<void> {
  for (let frame = 0; frame < count; frame++) {
    await turn.call(turn.tab.documents.main, 'nextActivity').catch(ignoreDocumentGone);
  }
}

/** The element that has the focus, in whichever frame. */
export async function focusedTarget(turn: Turn): Promise<Target | undefined> {
  let document = turn.tab.documents.main;
  for (;;) {
    const focused = await turn.call(document, 'focused');
    if (!focused) return undefined;
    const target = { document, id: focused.id };
    const inner = focused.isFrame ? await turn.run(() => openFrame(turn, target)) : undefined;
    if (!inner) return target;
    document = inner;
  }
}
