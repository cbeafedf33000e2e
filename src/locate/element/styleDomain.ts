import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { Unsubscribe } from '../../protocol/emitter';

const domains = new WeakMap<CdpSession, StyleDomain>();

/** The browser's DOM and CSS domains, which slow a page, switched on for as long as some call uses them. */
export class StyleDomain {
  readonly sheets = new Map<string, Protocol.CSS.CSSStyleSheetHeader>();
  readonly ready: Promise<unknown>;
  readonly #cdp: CdpSession;
  readonly #stopListening: Unsubscribe;
  #users = 0;

  private constructor(cdp: CdpSession) {
    this.#cdp = cdp;
    this.#stopListening = cdp.on('CSS.styleSheetAdded', ({ header }) => this.sheets.set(header.styleSheetId, header));
    // Asking for the document switches its domain on.
    const calls = [cdp.send('DOM.getDocument', { depth: 0 }), cdp.send('CSS.enable')];
    this.ready = Promise.all(calls.map((call) => call.catch(ignoreCdpError)));
  }

  static acquire(cdp: CdpSession): StyleDomain {
    const domain = domains.get(cdp) ?? new StyleDomain(cdp);
    domains.set(cdp, domain);
    domain.#users++;
    return domain;
  }

  release(): void {
    if (--this.#users > 0) return;
    domains.delete(this.#cdp);
    this.#stopListening();
    void this.#cdp.send('CSS.disable').catch(ignoreCdpError);
    void this.#cdp.send('DOM.disable').catch(ignoreCdpError);
  }
}
