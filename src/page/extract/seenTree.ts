/** An element as a person sees it: shadow roots and frames opened, and hidden content gone. It is plain JSON. */
export interface SeenElement {
  tag: string;
  attributes: Record<string, string | undefined>;
  /** `apart` stays in the line, but does not run into its neighbours. */
  flow: 'block' | 'inline' | 'apart';
  children: SeenNode[];
  keepsBreaks?: true | undefined;
  isStruck?: true;
  /** What a field shows in place of content. */
  shows?: string;
  ref?: string;
  /** Its children, already written. */
  markdown?: string | undefined;
}

export type SeenNode = SeenElement | string;

export function isElement(node: SeenNode): node is SeenElement {
  return typeof node !== 'string';
}

export function roleOf({ attributes }: SeenElement): string {
  return attributes.role?.trim().toLowerCase().split(/\s+/, 1)[0] ?? '';
}

/** The element and those inside it that match, in reading order. */
export function findAll(root: SeenElement, matches: (element: SeenElement) => boolean): SeenElement[] {
  const found: SeenElement[] = [];
  const visit = (node: SeenNode): void => {
    if (!isElement(node)) return;
    if (matches(node)) found.push(node);
    node.children.forEach(visit);
  };
  visit(root);
  return found;
}

export function isTable(element: SeenElement): boolean {
  const role = roleOf(element);
  return element.tag === 'table' ? role !== 'presentation' && role !== 'none' : /^(table|grid|treegrid)$/.test(role);
}

export function isRow(element: SeenElement): boolean {
  return element.tag === 'tr' || roleOf(element) === 'row';
}

export function isCell(element: SeenElement): boolean {
  return /^t[dh]$/.test(element.tag) || /^(cell|gridcell|columnheader|rowheader)$/.test(roleOf(element));
}
