import * as z from 'zod';
import { clickEvents, LEFT_CLICK, pressAt } from '../../browser/actions/mouse';
import type { Step } from '../../browser/actions/step';
import { guardStep, stepGuardOf } from '../../browser/approvals/stepGuard';
import { announceAim } from '../../browser/live/aims';
import type { Target } from '../../browser/target';
import { ignoreDialogOpen } from '../../browser/turn';
import { hasCode } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { parseInput } from '../parseInput';
import { aimAt } from './aimAt';
import type { TabRequest } from './driver';
import { implicitly } from './elementEndpoints';
import { ask, currentDocument, elementOf } from './inFrame';
import { typeKeys } from './keys';
import { chooseFiles } from './uploadEndpoints';
import { withAftermath } from './waiting';

interface Facts {
  id: number;
  isFile: boolean;
  isColour: boolean;
  takesSeveral: boolean;
  /** The label, if it is an option. `id` is then its list's. */
  option?: string | null;
}

async function begin(request: TabRequest, actionOf: (facts: Facts) => Step['action']): Promise<Facts & Target> {
  const facts = await ask<Facts>(request, 'facts', elementOf(request));
  const target = { ...facts, document: await currentDocument(request) };
  guardStep(request.turn, actionOf(facts));
  stepGuardOf(request.turn)?.found(target);
  announceAim(request.turn.tab, target);
  return target;
}

/** An element that is not there to be used yet gets the implicit wait. */
function whenInteractable<Result>(request: TabRequest, name: string): Promise<Result | undefined> {
  return implicitly(request, (isLast) =>
    ask<Result>(request, name, elementOf(request)).catch((error: unknown) => {
      if (isLast || !hasCode(error, 'not_visible')) throw error;
      return undefined;
    }),
  );
}

export async function elementClick(request: TabRequest): Promise<void> {
  const { turn } = request;
  const target = await begin(request, ({ option }) => (typeof option === 'string' ? 'select' : 'click'));
  if (typeof target.option === 'string') {
    await stepGuardOf(turn)?.beforeChoice(target, target.option);
    return withAftermath(request, () => ask(request, 'chooseOption', elementOf(request)));
  }
  const own = (await whenInteractable<Point>(request, 'clickPoint')) ?? { x: 0, y: 0 };
  const point = await aimAt(request, elementOf(request), own);
  const events = clickEvents(LEFT_CLICK);
  // Outside the wait for a page, since an approval may take long.
  await pressAt(turn, point, events).catch((error: unknown) => {
    if (!turn.tab.signal.aborted || turn.inputsSent === 0) throw error;
  });
  return withAftermath(request, () => Promise.resolve());
}

export async function elementClear(request: TabRequest): Promise<void> {
  await begin(request, () => 'fill');
  await whenInteractable(request, 'clear').catch(ignoreDialogOpen);
}

export async function elementSendKeys(request: TabRequest): Promise<void> {
  const { text } = parseInput('Element Send Keys', z.object({ text: z.string() }), request.body);
  const target = await begin(request, ({ isFile }) => (isFile ? 'upload' : 'type'));
  if (target.isFile) return chooseFiles(request, target, text.split('\n'));
  await whenInteractable(request, 'focusForKeys');
  if (target.isColour) return withAftermath(request, () => ask(request, 'pickColour', elementOf(request), text));
  return withAftermath(request, () => typeKeys(request.turn, text));
}
