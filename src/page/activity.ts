import type { Activity } from '../protocol/pageApi';
import { shareOfViewport } from './rect';

/** Chromium gives no frames to a frame that is off screen, or to an undrawn tab, whose timers get this long instead. */
const FRAME_LIMIT_MS = 100;
/** The runtime may never say that it has finished, so watching ends by itself. */
const WATCH_LIMIT_MS = 30_000;
const MAX_ANIMATION_MS = 1000;
const MAX_FRAMES_UNSIZED = 3;
const BACKDROP_SHARE = 0.9;
/** Properties that decide whether and where something can be seen. A change of colour is not waited for. */
const REVEALING =
  /^(opacity|visibility|transform|translate|scale|(max)?(height|width)|top|left|right|bottom|clipPath|gridTemplateRows)$/i;
const OBSERVED: MutationObserverInit = { subtree: true, childList: true, attributes: true, characterData: true };

let shadowRoots: WeakRef<ShadowRoot>[] = [];
let changes = 0;
let changedAt = 0;
let earlierAnimations = new WeakSet<Animation>();
let frameAfterInput: Promise<number> | undefined;
let stopTimer: number | undefined;
const observer = new MutationObserver(() => {
  changes++;
  changedAt = performance.now();
});

/** An observer does not see into shadow roots, so the last snapshot says which there are. */
export function setShadowRoots(roots: ShadowRoot[]): void {
  shadowRoots = roots.map((root) => new WeakRef(root));
}

export function knownShadowRoots(): ShadowRoot[] {
  return shadowRoots.flatMap((reference) => reference.deref() ?? []);
}

export function watchActivity(): void {
  observer.disconnect();
  changes = 0;
  frameAfterInput = undefined;
  earlierAnimations = new WeakSet(document.getAnimations());
  for (const root of [document, ...knownShadowRoots()]) observer.observe(root, OBSERVED);
  clearTimeout(stopTimer);
  stopTimer = setTimeout(() => observer.disconnect(), WATCH_LIMIT_MS);
}

/** Where a sandbox forbids scripts, this one still answers calls, but none of its timers or listeners fires. */
export function runsCallbacks(): boolean {
  return !matchMedia('(scripting: none)').matches;
}

/** The frame that follows an input often comes before the runtime asks for it, which would cost the wait for another. */
export function noteLastInput(): void {
  frameAfterInput = nextFrame();
}

/** Resolves with the count of changes from before the wait, which takes in those of the task that is running. */
function nextFrame(): Promise<number> {
  return new Promise((resolve) => {
    let before: number | undefined;
    const count = (): number => (before ??= changes);
    setTimeout(count);
    const limit = setTimeout(() => resolve(count()), FRAME_LIMIT_MS);
    requestAnimationFrame(() => {
      count();
      clearTimeout(limit);
      // After the frame, so that work which the page put off until then has run.
      setTimeout(() => resolve(count()));
    });
  });
}

export async function nextActivity(): Promise<Activity> {
  if (!runsCallbacks()) return { changed: true, quietMs: 0, mutating: false, animating: false };
  const frame = frameAfterInput ?? nextFrame();
  frameAfterInput = undefined;
  const before = await frame;
  return {
    changed: changes > 0,
    quietMs: performance.now() - changedAt,
    mutating: changes > before,
    animating: document.getAnimations().some(isRevealing),
  };
}

/** A frame in another process learns its size a moment after it has loaded. */
export async function whenSized(): Promise<void> {
  for (let frames = 0; frames < MAX_FRAMES_UNSIZED && innerWidth === 0 && innerHeight === 0; frames++) {
    await nextActivity();
  }
}

function isRevealing(animation: Animation): boolean {
  const { effect, playState } = animation;
  if (playState !== 'running' || earlierAnimations.has(animation) || !(effect instanceof KeyframeEffect)) return false;
  if (effect.pseudoElement || Number(effect.getComputedTiming().endTime) > MAX_ANIMATION_MS) return false;
  if (!effect.target || !mayChangeSnapshot(effect.target)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALING.test(property)));
}

/** Ripples and spinners have no text. Nor has a backdrop, but its dialog often comes only once it has faded in. */
function mayChangeSnapshot(animated: Element): boolean {
  if (animated.textContent.trim() || animated.querySelector('input, button, iframe')) return true;
  return shareOfViewport(animated.getBoundingClientRect()) > BACKDROP_SHARE;
}
