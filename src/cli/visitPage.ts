import * as z from 'zod';
import { toNavigableUrl } from '../policy/urls';
import { hasCode, TillerError } from '../protocol/errors';
import type { RunTool } from './toolRunner';

/** A page can open dialogs for ever. */
const MAX_DIALOGS = 10;

const arrivalSchema = z.object({ url: z.string(), status: z.number().optional(), isLoading: z.boolean() });

/** Opens a page in a new session, which only has a profile if one is named here. An error page is a failure. */
export async function visitPage(run: RunTool, url: string, profile: string | undefined): Promise<void> {
  const { href } = toNavigableUrl(url);
  await run('browser_session', { action: 'create', profile });
  let arrival = await run('browser_navigate', { url: href });
  // An agent is shown a slow page as far as it has come, but a script would take that for the whole.
  if (arrivalSchema.parse(arrival.data).isLoading) {
    arrival = await run('browser_navigate', { action: 'reload', waitUntil: 'load' });
  }
  const { url: reached, status = 0, isLoading } = arrivalSchema.parse(arrival.data);
  if (status >= 400) throw new TillerError('navigation_failed', `${reached} answered HTTP ${status}.`);
  if (isLoading) {
    throw new TillerError('timeout', `${reached} did not finish loading. Try again, or raise navigationTimeoutMs.`);
  }
  if (reached === 'about:blank' && href !== reached) {
    throw new TillerError('unsupported', `${href} is a file to download, not a page. Fetch it with another program.`);
  }
}

/** Nobody is there to answer a page's dialog, so each is dismissed and the call is made again. */
export function dismissingDialogs(run: RunTool): RunTool {
  return async (name, input) => {
    for (let dismissed = 0; ; dismissed++) {
      try {
        return await run(name, input);
      } catch (error) {
        if (!hasCode(error, 'dialog_open') || dismissed === MAX_DIALOGS) throw error;
        await run('browser_act', { steps: [{ action: 'dialog', value: 'dismiss' }] });
      }
    }
  };
}
