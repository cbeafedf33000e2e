import * as z from 'zod';
import type { ClientSites, RawParams } from '../../cdp/clientRules';
import type { Session } from '../session';
import { hostOf, hostOfCookie, SiteAccess } from './siteAccess';

/** The parameters by which a call names a site: to open it, or to reach its cookies and storage. */
const ADDRESSES = ['url', 'urls', 'origin', 'securityOrigin', 'storageKey', 'storageId'];

const cookiesSchema = z.looseObject({ cookies: z.array(z.looseObject({ domain: z.string() })) });
const targetsSchema = z.looseObject({ targetInfos: z.array(z.looseObject({ url: z.string() })) });

/** Holds a raw client to the site grants, as far as a call says what it does. Its script and its clicks get no card. */
export class RawClientSites implements ClientSites {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  admit(method: string, params: RawParams, targetId: string | undefined): void {
    const access = new SiteAccess(this.#session);
    if (/^Input\.|^DOM\.setFileInputFiles$/.test(method)) access.requireAct(...this.#sitesOf(targetId));
    if (!this.#session.isSignedIn) return;
    // Refused, these would leave a frame frozen or a request hanging for the person too.
    if (method === 'Runtime.runIfWaitingForDebugger' || (method === 'Fetch.continueRequest' && !params.url)) return;
    const named = ADDRESSES.flatMap((name) => textsIn(params[name])).map(hostOf);
    access.requireOpen(...named, ...textsIn(params.domain).map(hostOfCookie));
    const frameIds = [targetId, ...textsIn(params.targetId), ...textsIn(params.frameId)];
    access.requireOpen(...frameIds.flatMap((id) => this.#sitesOf(id)));
  }

  hides(url: string): boolean {
    return this.#session.isSignedIn && new SiteAccess(this.#session).isClosed(hostOf(url));
  }

  filter(result: unknown): unknown {
    if (!this.#session.isSignedIn) return result;
    const access = new SiteAccess(this.#session);
    const jar = cookiesSchema.safeParse(result).data;
    if (jar) return { ...jar, cookies: jar.cookies.filter(({ domain }) => !access.isClosed(hostOfCookie(domain))) };
    const listing = targetsSchema.safeParse(result).data;
    return listing ? { ...listing, targetInfos: listing.targetInfos.filter(({ url }) => !this.hides(url)) } : result;
  }

  /** The target of a tab or of a frame has its frame's id. */
  #sitesOf(frameId: string | undefined): string[] {
    return frameId === undefined ? [] : (this.#session.tabWithFrame(frameId)?.sites.around(frameId) ?? []);
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  const parts = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return parts.filter((part) => typeof part === 'string');
}
