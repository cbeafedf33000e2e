import type { CdpConnection } from '../../cdp/cdpConnection';
import type { PersonsTab } from '../../protocol/bridge';
import type { Capability } from '../source';

/** A browser of the person's, as one source reaches it. */
export interface TabHost {
  readonly connection: CdpConnection;
  readonly product: string;
  readonly whereabouts: string;
  capabilities(isIncognito: boolean): Capability[];
  listTabs(): Promise<PersonsTab[]>;
  /** Only where tabs can be grouped. */
  groupTab?(targetId: string, name: string | undefined): Promise<unknown>;
}
