import { messageOf } from '../../protocol/errors';
import type { WindowRuntime } from '../windowRuntime';
import type { Row } from './rowsView';

export async function profileRows(runtime: WindowRuntime): Promise<Row[]> {
  const state = await runtime.settled();
  if (state.phase !== 'ready') return [];
  const { listProfiles } = await import('../listenerBundle');
  try {
    const profiles = await listProfiles(state.options.dataDir);
    return profiles.map(({ name, holder }) => {
      const isHere = runtime.sessions.some(({ profile }) => profile?.toLowerCase() === name);
      return profileRow(name, holder, isHere);
    });
  } catch (error) {
    return [{ id: 'failure', label: messageOf(error), icon: 'error', kind: 'failure' }];
  }
}

function profileRow(name: string, holder: string | undefined, isHere: boolean): Row & { profile: string } {
  const row = { id: name, profile: name, label: name };
  if (holder === undefined) return { ...row, icon: 'key', kind: 'profile' };
  const description = isHere ? 'in use' : 'in use elsewhere';
  return { ...row, description, tooltip: `In use by ${holder}`, icon: 'lock', kind: 'lockedProfile' };
}
