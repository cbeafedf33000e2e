import * as z from 'zod';
import { DocumentGone } from '../../browser/pageDocument';
import { admitScript } from '../../browser/secrets/agentScripts';
import { stopStuckScript } from '../../browser/stopStuckScript';
import { ignoreDialogOpen } from '../../browser/turn';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';
import { currentDocument, elementOf, runScript } from './inFrame';
import { untilArrived, withinOwn } from './waiting';

/** A page that is only waiting answers well within this. */
const BUSY_AFTER_MS = 300;
const scriptSchema = z.object({ script: z.string(), args: z.array(z.unknown()) });

export async function executeScript(request: TabRequest, isAsync: boolean): Promise<unknown> {
  const { call, driver, turn } = request;
  const { script, args } = parseInput('Execute Script', scriptSchema, request.body);
  const document = await currentDocument(request);
  await admitScript(turn);
  await turn.guard?.allow({
    hosts: turn.tab.sites.around(document.frameId),
    consequence: 'script',
    step: 'Run a script, which can do anything that the page can',
    values: [{ name: 'Script', value: script }],
  });
  const running = runScript(request, script, args, isAsync).catch((error: unknown) => {
    if (error instanceof DocumentGone) {
      throw webDriverError('javascript error', 'The document unloaded before the result came.');
    }
    ignoreDialogOpen(error);
  });
  const limitMs = driver.timeouts.script ?? Infinity;
  const outcome = await withinOwn(call, limitMs, running);
  if (!outcome) {
    await stopStuckScript(document.cdp, BUSY_AFTER_MS);
    throw webDriverError('script timeout', `The script gave no result within ${limitMs} ms.`);
  }
  await untilArrived(request);
  return outcome.value;
}

/** The page's own world has the properties that its scripts added. */
export function elementProperty(request: TabRequest): Promise<unknown> {
  return runScript(request, 'return arguments[0][arguments[1]]', [elementOf(request), request.params.name]);
}
