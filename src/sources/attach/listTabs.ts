import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import type { CdpConnection } from '../../cdp/cdpConnection';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PersonsTab } from '../../protocol/bridge';

type Info = Protocol.Target.TargetInfo;

const stripSchema = z.object({ tabActive: z.boolean() });

/** The web pages of an attached browser. None of them is asked anything, so a frozen one cannot stall this. */
export async function listTabs(connection: CdpConnection): Promise<PersonsTab[]> {
  const filter = [{ type: 'page' }, { type: 'tab' }];
  const [{ targetInfos }, { browserContextIds: others }] = await Promise.all([
    connection.root.send('Target.getTargets', { filter }),
    connection.root.send('Target.getBrowserContexts'),
  ]);
  const infos = targetInfos.filter(({ browserContextId = '' }) => !others.includes(browserContextId));
  const pages = infos.filter(({ type, subtype, url }) => type === 'page' && !subtype && /^https?:/.test(url));
  const strip = infos.map((info) => ({ info, isActive: stripSchema.safeParse(info.embedderData).data?.tabActive }));
  const tellsFront = strip.some(({ isActive }) => isActive !== undefined);
  const active = strip.filter(({ isActive }) => isActive);
  const fronts = await Promise.all(active.map(({ info }) => pageOf(connection, info, pages)));
  return pages.map(({ targetId, title, url }) => ({
    targetId,
    title,
    url,
    isInUse: tellsFront ? fronts.includes(targetId) : undefined,
    // CDP does not tell which of several windows was used last.
    isFocused: targetId === fronts.find((front) => front !== undefined),
    isGiven: false,
  }));
}

/** A tab names its page only to a client that attaches, so that is kept for when its address does not settle it. */
async function pageOf(connection: CdpConnection, tab: Info, pages: Info[]): Promise<string | undefined> {
  const alike = pages.filter(({ url }) => url === tab.url);
  if (alike.length <= 1) return alike[0]?.targetId;
  const { root } = connection;
  const { sessionId } = await root.send('Target.attachToTarget', { targetId: tab.targetId, flatten: true });
  const cdp = connection.session(sessionId);
  const inside: string[] = [];
  cdp?.on('Target.attachedToTarget', ({ targetInfo }) => inside.push(targetInfo.targetId));
  await cdp?.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
  await root.send('Target.detachFromTarget', { sessionId }).catch(ignoreCdpError);
  return alike.find(({ targetId }) => inside.includes(targetId))?.targetId;
}
