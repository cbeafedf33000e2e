import type { Tab } from './tab';

/** The HTTP status that the tab's last page came with. */
export function statusOfPage({ network, targetId }: Tab): number | undefined {
  return network.requests.after(0).findLast(({ type, frameId }) => type === 'Document' && frameId === targetId)?.status;
}
