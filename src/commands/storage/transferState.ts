import { readCookies, setCookies } from '../../browser/storage/cookies';
import type { WebStorage } from '../../browser/storage/webStorage';
import { originsInReach } from '../../browser/storage/withinReach';
import type { StorageChange } from '../../protocol/errandApi';
import { TillerError } from '../../protocol/errors';
import { parseStorageState, readStorageState, writeStorageState, type StorageState } from '../../store/storageState';
import { admitPath } from '../admit';
import type { Reply, TabCall } from '../command';
import { counted } from '../replies/counted';
import { pagedReply } from '../replies/pageReply';

interface Transfer {
  path?: string | undefined;
  value?: string | undefined;
  maxChars?: number | undefined;
}

export async function exportState(call: TabCall, storage: WebStorage, { path, maxChars }: Transfer): Promise<Reply> {
  const { turn } = call;
  const file = path === undefined ? undefined : await admitPath(call, path, 'write');
  const used = originsInReach(turn.tab);
  const { dropped } = turn.tab.session.usedOrigins;
  const items = await storage.read('local', used);
  const origins = used
    .map((origin, index) => ({ origin, localStorage: items[index] ?? [] }))
    .filter(({ localStorage }) => localStorage.length > 0);
  const state = call.secrets.maskTexts({ cookies: await readCookies(turn), origins });
  const remarks = dropped > 0 ? [`The ${counted(dropped, 'origin')} used longest ago could not be included.`] : [];
  if (file === undefined) {
    return pagedReply(turn.tab, JSON.stringify(state), {
      maxChars,
      remarks,
      isSamePlace: true,
      isExact: true,
      data: { state },
    });
  }
  await writeStorageState(file, state);
  const summary = `Saved ${describe(state.cookies.length, origins.length)} to ${file}.`;
  const text = [summary, 'It holds logins: keep it out of version control.', ...remarks].join(' ');
  return { text, data: { path: file, cookies: state.cookies.length, origins: origins.length } };
}

/** Adds to what the session has. Entries of the same name are replaced. */
export async function importState(call: TabCall, storage: WebStorage, transfer: Transfer): Promise<Reply> {
  const { turn } = call;
  const { cookies, origins } = await stateOf(call, transfer);
  const changes = new Map<string, StorageChange>();
  for (const { origin, localStorage } of origins) {
    turn.tab.session.rules.check(new URL(origin), turn.tab);
    if (localStorage.length > 0) changes.set(origin, { set: [...(changes.get(origin)?.set ?? []), ...localStorage] });
  }
  await storage.change('local', changes);
  const fresh = cookies.filter(({ expires }) => expires === -1 || expires * 1000 > Date.now());
  const refused = await setCookies(turn, fresh);

  const data = {
    cookies: fresh.length - refused.length,
    origins: changes.size,
    expired: cookies.length - fresh.length,
  };
  const remarks = [`Imported ${describe(data.cookies, data.origins)}. Open pages were not reloaded.`];
  if (data.expired > 0) remarks.push(`Left out as expired: ${counted(data.expired, 'cookie')}.`);
  if (origins.some(({ indexedDB }) => indexedDB?.length)) remarks.push('Its IndexedDB data was not imported.');
  if (refused.length > 0) remarks.push(`The browser refused ${counted(refused.length, 'cookie')}:`);
  const names = refused.map(({ name, domain }) => `${name} for ${domain}`);
  const framing = { remarks, isSamePlace: true, data: { ...data, refused: names } };
  return pagedReply(turn.tab, names.join('\n'), framing);
}

async function stateOf(call: TabCall, { path, value }: Transfer): Promise<StorageState> {
  if (path !== undefined && value === undefined) return readStorageState(await admitPath(call, path, 'read'));
  if (value !== undefined && path === undefined) return parseStorageState(value, 'value');
  throw new TillerError('invalid_input', 'import needs either a path, or the JSON itself as value.');
}

function describe(cookies: number, origins: number): string {
  return `${counted(cookies, 'cookie')} and the local storage of ${counted(origins, 'origin')}`;
}
