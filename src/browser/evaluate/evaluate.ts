import type { Protocol } from 'devtools-protocol';
import { CdpError, ignoreCdpError } from '../../cdp/cdpSession';
import type { ShownValue } from '../../protocol/errandApi';
import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import { describeException } from '../consoleLog';
import type { Errands } from '../errands';
import { stopStuckScript } from '../stopStuckScript';
import type { Target } from '../target';
import { DialogOpen, type Turn } from '../turn';
import { toFunctionBody } from './toFunctionBody';

const MAX_RESULT_CHARS = 10_000_000;
const OBJECT_GROUP = 'tiller-evaluate';
/** A page that is only waiting answers well within this. */
const BUSY_AFTER_MS = 300;

export interface Script {
  code: string;
  /** The code runs in this element's frame, and knows it as `element` and `this`. */
  target: Target | undefined;
  timeoutMs: number;
}

export type Evaluation =
  | { outcome: 'returned'; value: ShownValue }
  | { outcome: 'threw'; message: string }
  | { outcome: 'navigated' | 'heldByDialog' };

/** Runs code among the page's own globals. */
export async function evaluate(turn: Turn, errands: Errands, script: Script): Promise<Evaluation> {
  const { target, timeoutMs } = script;
  const { cdp } = target?.document ?? turn.tab;
  const functionDeclaration = await declare(errands, script);
  let hasStarted = false;
  const run = async (): Promise<Protocol.Runtime.CallFunctionOnResponse> => {
    const objectId = await subjectOf(turn, target);
    const call = { objectId, functionDeclaration, arguments: [{ objectId }], objectGroup: OBJECT_GROUP };
    return turn.run(() => {
      hasStarted = true;
      return cdp.send('Runtime.callFunctionOn', {
        ...call,
        awaitPromise: true,
        returnByValue: true,
        userGesture: true,
      });
    });
  };
  try {
    const reply = await within(timeoutMs, run());
    if (reply) return evaluationOf(reply);
    throw timeoutError(timeoutMs, await stopStuckScript(cdp, BUSY_AFTER_MS));
  } catch (error) {
    if (turn.signal.aborted) void stopStuckScript(cdp, BUSY_AFTER_MS);
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-condition -- `run` sets it.
    if (error instanceof DialogOpen && hasStarted) return { outcome: 'heldByDialog' };
    if (!(error instanceof CdpError)) throw error;
    if (!error.message.includes('Promise was collected')) return { outcome: 'navigated' };
    throw new TillerError('timeout', 'The script awaits a promise that nothing can settle. Check what resolves it.');
  } finally {
    void cdp.send('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP }).catch(ignoreCdpError);
  }
}

/** The result is shown in the same call, since a navigation that the code starts would hold back a second one. */
async function declare(errands: Errands, { code, target }: Script): Promise<string> {
  const parameters = target ? 'element' : '';
  const result = `await (async () => {${await toFunctionBody(code, parameters)}\n})()`;
  return `async function (${parameters}) { return ${errands.source}.showValue(${result}, ${MAX_RESULT_CHARS}); }`;
}

/** The target, or else the window, as the page's own world knows it. */
async function subjectOf(turn: Turn, target: Target | undefined): Promise<string | undefined> {
  if (!target) {
    return (await turn.send('Runtime.evaluate', { expression: 'this', objectGroup: OBJECT_GROUP })).result.objectId;
  }
  const { document, id } = target;
  await turn.call(document, 'verify', id);
  const inMainWorld = async (objectId: string): Promise<string | undefined> => {
    const { backendNodeId } = (await document.cdp.send('DOM.describeNode', { objectId })).node;
    return (await document.cdp.send('DOM.resolveNode', { backendNodeId, objectGroup: OBJECT_GROUP })).object.objectId;
  };
  return turn.run(() => document.withElement(id, inMainWorld));
}

function evaluationOf({ result, exceptionDetails }: Protocol.Runtime.CallFunctionOnResponse): Evaluation {
  if (exceptionDetails) return { outcome: 'threw', message: describeException(exceptionDetails) };
  // The declaration returns what `showValue` does.
  const value = result.value as ShownValue;
  if (!value.isTooLarge) return { outcome: 'returned', value };
  const cause = `The script ran, but its result is longer than ${MAX_RESULT_CHARS} characters.`;
  throw new TillerError('too_large', `${cause} Return a part of it.`);
}

function timeoutError(timeoutMs: number, wasStopped: boolean): TillerError {
  const cause = wasStopped
    ? `The script was still running after ${timeoutMs} ms, and was stopped. The tab can be used again.`
    : `The script was still waiting after ${timeoutMs} ms. What it awaits may yet happen.`;
  return new TillerError('timeout', `${cause} If it needs longer, pass timeoutMs.`);
}
