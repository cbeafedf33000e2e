import { renderControl } from '../../../browser/snapshot/renderLine';
import type { PageDocument } from '../../../browser/pageDocument';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import type { ElementId, Identity } from '../../../protocol/pageApi';
import { shorten } from '../../../protocol/shorten';

const MAX_NAME_LENGTH = 50;

/** What one kind of look at an element has found. */
export interface Report {
  /** Tiller's own words. */
  remarks: string[];
  /** These quote the page. */
  lines: string[];
  data: Record<string, unknown>;
}

export interface Introduction extends Identity {
  ref: string;
  tag: string;
  /** As in `<button.buy> button "Buy" [e4]`. */
  text: string;
}

/** The name is masked before it is cut, which could split what a person typed. */
export function nameControl(
  { turn }: Inspection,
  { refs }: PageDocument,
  { id, role, name }: Identity & { id: ElementId },
): string {
  return renderControl({ id, role, name: shorten(turn.tab.session.mask(name), MAX_NAME_LENGTH) }, refs.refOf(id));
}

/** Names an element, and gives it a ref if it has none. */
export async function introduce(inspection: Inspection, { document, handle }: Subject): Promise<Introduction> {
  const [{ tag }, identity] = await Promise.all([
    inspection.call(document, 'outline', handle),
    inspection.call(document, 'identify', handle),
  ]);
  const { id, role, name } = identity;
  const control = nameControl(inspection, document, identity).replace(/^text /, '');
  return { ref: document.refs.refOf(id), role, name, tag, text: `<${tag}> ${control}` };
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
