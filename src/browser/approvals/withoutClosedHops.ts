import { toTillerError, type TillerError } from '../../protocol/errors';
import type { Turn } from '../turn';
import { hostOf } from './siteAccess';

export async function withoutClosedHops<Result>({ guard, tab }: Turn, url: URL, load: () => Promise<Result>): Promise<Result> {
  if (!guard || !tab.session.isSignedIn) return load();
  let refusal: TillerError | undefined;
  const undo = await tab.session.requests.add(({ request }) => {
    console.log('PAUSED', request.url);
    try { guard.access.requireOpen(hostOf(request.url)); } catch (e) { refusal = toTillerError(e); }
    return refusal;
  });
  const result = await load().finally(undo);
  if (refusal) throw refusal;
  return result;
}
