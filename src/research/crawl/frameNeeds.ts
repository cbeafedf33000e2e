import type { Turn } from '../../browser/turn';

const FLAG = "Symbol.for('tiller.needsFrames')";

/** In the page's own world, before its scripts. What these wait for comes only with a frame. */
const WATCH = `{
  const noting = (pass) => (...args) => ((window[${FLAG}] = true), pass(...args));
  const traps = { apply: noting(Reflect.apply), construct: noting(Reflect.construct) };
  for (const name of ['requestAnimationFrame', 'requestIdleCallback', 'IntersectionObserver', 'ResizeObserver']) {
    window[name] = new Proxy(window[name], traps);
  }
}`;

const QUESTION = `window[${FLAG}] === true || window.length > 0 || document.getAnimations().length > 0`;

/** Call it once for a tab, before its first page. */
export async function watchFrameNeeds(turn: Turn): Promise<void> {
  await turn.send('Page.addScriptToEvaluateOnNewDocument', { source: WATCH });
}

/** Whether the tab's page might show something else, or nothing, if it were never drawn. */
export async function needsFrames(turn: Turn): Promise<boolean> {
  const { result } = await turn.send('Runtime.evaluate', { expression: QUESTION });
  return result.value !== false;
}
