import type { Protocol } from 'devtools-protocol';
import type { Session } from '../browser/session';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import type { Served } from './served';

const MAX_SCRIPT_LENGTH = 32 * 1024 * 1024;

type Parsed = Protocol.Debugger.ScriptParsedEvent | Protocol.Debugger.ScriptFailedToParseEvent;

export interface ScriptName {
  scriptId?: string | undefined;
  url?: string | undefined;
}

interface Peek {
  scripts: Promise<Parsed[]>;
  users: number;
}

const sideSessions = new WeakMap<CdpSession, Promise<CdpSession | undefined>>();
const peeks = new WeakMap<CdpSession, Peek>();

/**
 * Asks V8 for a script that the network log cannot give: one made by `eval`, or known only by its id. The debugger is
 * on for just this moment, and told not to pause, since it slows a page and would stop at `debugger;`.
 */
export async function peekScript(
  session: Session,
  owner: CdpSession,
  { scriptId, url }: ScriptName,
): Promise<Served | undefined> {
  if (!sideSessions.has(owner)) sideSessions.set(owner, attachBeside(session, owner).catch(ignoreCdpError));
  const cdp = await sideSessions.get(owner);
  if (!cdp) return undefined;
  const peek = peeks.get(cdp) ?? { scripts: listScripts(cdp), users: 0 };
  peeks.set(cdp, peek);
  peek.users++;
  try {
    // Ids start over in a new process, so the address has to agree as well.
    const fits = (script: Parsed): boolean =>
      (!scriptId || script.scriptId === scriptId) && (!url || script.url === url);
    const script = (await peek.scripts).findLast(fits);
    if (!script || (script.length ?? 0) > MAX_SCRIPT_LENGTH) return undefined;
    const source = await cdp.send('Debugger.getScriptSource', { scriptId: script.scriptId }).catch(ignoreCdpError);
    const start = script.hasSourceURL ? undefined : { line: script.startLine, column: script.startColumn };
    const isFile = !script.hasSourceURL && script.startLine + script.startColumn === 0 && /^https?:/.test(script.url);
    const mapUrl = script.sourceMapURL === '' ? undefined : script.sourceMapURL;
    return source && { url: script.url, text: source.scriptSource, kind: isFile ? 'file' : 'part', mapUrl, start };
  } finally {
    if (--peek.users === 0) {
      peeks.delete(cdp);
      void cdp.send('Debugger.disable').catch(ignoreCdpError);
    }
  }
}

/** To turn the debugger off in the tab's own session would make V8 forget the stacks of all pending work. */
async function attachBeside({ browser }: Session, owner: CdpSession): Promise<CdpSession | undefined> {
  const { targetInfo } = await owner.send('Target.getTargetInfo', {});
  return browser.connection.attach(targetInfo.targetId);
}

async function listScripts(cdp: CdpSession): Promise<Parsed[]> {
  const scripts: Parsed[] = [];
  const keep = (script: Parsed): void => void scripts.push(script);
  const undo = [cdp.on('Debugger.scriptParsed', keep), cdp.on('Debugger.scriptFailedToParse', keep)];
  const neverPause = (): Promise<unknown> => cdp.send('Debugger.setSkipAllPauses', { skip: true });
  const calls = [neverPause(), cdp.send('Debugger.enable', {}), neverPause()];
  await Promise.all(calls.map((call) => call.catch(ignoreCdpError)));
  for (const unsubscribe of undo) unsubscribe();
  return scripts.sort((a, b) => Number(a.scriptId) - Number(b.scriptId));
}
