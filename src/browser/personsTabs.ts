import type { Caller } from '../protocol/caller';
import { TillerError } from '../protocol/errors';
import { within } from '../protocol/within';
import type { OfferedTab } from '../sources/source';
import { hostOf, SiteAccess } from './approvals/siteAccess';
import type { Session } from './session';
import type { Tab } from './tab';

const READY_LIMIT_MS = 5000;

/** The person's tabs that a session could take. One that its rules keep it from does not exist for it. */
export async function offeredTabs(session: Session): Promise<OfferedTab[]> {
  const access = new SiteAccess(session);
  const isInReach = async ({ url }: OfferedTab): Promise<boolean> =>
    !access.isClosed(hostOf(url)) && !(await session.rules.refusalOfRequest(url.replace(/^blob:/, '')));
  const tabs = (await session.browser.shared?.offered()) ?? [];
  const verdicts = await Promise.all(tabs.map(isInReach));
  return tabs.filter((_tab, index) => verdicts[index]);
}

export function isPersonsTabId(id: string): boolean {
  return /^p\d+$/.test(id);
}

export async function borrowTab(session: Session, caller: Caller, id: string): Promise<Tab> {
  const offered = (await offeredTabs(session)).find((tab) => tab.id === id);
  if (offered) return borrow(session, caller, offered);
  throw new TillerError('not_found', `The person has no tab ${id} for you. List the tabs with browser_page.`);
}

/** The tab that the person wants a caller in: the one in front, if told to follow, or else one that they picked. */
export async function tabChosenByPerson(session: Session, caller: Caller): Promise<Tab | undefined> {
  const { shared } = session.browser;
  if (!shared) return undefined;
  const focused = session.options.followFocus ? await shared.focusedTargetId() : undefined;
  const known = session.tabs.find(({ targetId }) => targetId === focused);
  if (known || (focused === undefined && session.tabs.length > 0)) return known;
  const offered = await offeredTabs(session);
  const chosen = offered.find(({ targetId, isGiven, isLeased }) =>
    focused ? targetId === focused : isGiven && !isLeased,
  );
  return chosen && borrow(session, caller, chosen);
}

async function borrow(session: Session, caller: Caller, offered: OfferedTab): Promise<Tab> {
  const tab = await session.receiveTab(async () => {
    await session.browser.shared?.take(offered, caller);
    return offered.targetId;
  });
  const isReady = await within(
    READY_LIMIT_MS,
    tab.ready.then(() => true),
  );
  if (isReady) return tab;
  await tab.close();
  throw new TillerError('tab_asleep', `Tab ${offered.id} does not answer. Open its address in a tab of your own.`);
}
