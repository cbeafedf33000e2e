import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';
import { readPage } from '../snapshot/readPage';
import type { Turn } from '../turn';

type AXNode = Protocol.Accessibility.AXNode;

export interface AccessibilityNode {
  role: string;
  name?: string | undefined;
  value?: string | undefined;
  description?: string | undefined;
  /** States such as `checked`, `level` and `url`. */
  properties?: Record<string, unknown> | undefined;
  children?: AccessibilityNode[] | undefined;
}

/** A script can nest deeper than any reader of JSON can follow. */
const MAX_DEPTH = 200;
/** These only say how text was broken into lines. */
const UNLISTED_ROLES = new Set(['InlineTextBox', 'LineBreak']);

/** Chromium's accessibility tree of the tab. What it ignores is left out, and each visible frame is in its place. */
export async function accessibilityTree(turn: Turn): Promise<AccessibilityNode> {
  const { documents } = await readPage(turn);
  const [root] = await turn.run(() => treeOf(turn.tab.documents.main, documents));
  return root ?? { role: 'RootWebArea' };
}

async function treeOf(document: PageDocument, documents: PageDocument[]): Promise<AccessibilityNode[]> {
  const { nodes } = await document.cdp.send('Accessibility.getFullAXTree', { frameId: document.frameId });
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const frames = new Map<AXNode, AccessibilityNode[]>();
  for (const node of nodes.filter(({ role }) => textOf(role)?.startsWith('Iframe'))) {
    frames.set(node, (await frameTreeOf(node, document, documents).catch(ignoreCdpError)) ?? []);
  }
  const build = (node: AXNode | undefined, depth: number): AccessibilityNode[] => {
    const role = textOf(node?.role) ?? '';
    if (!node || UNLISTED_ROLES.has(role) || depth > MAX_DEPTH) return [];
    const children = frames.get(node) ?? (node.childIds ?? []).flatMap((id) => build(byId.get(id), depth + 1));
    if (node.ignored) return children;
    const said = { name: textOf(node.name), value: textOf(node.value), description: textOf(node.description) };
    return [{ role, ...said, properties: propertiesOf(node), children: children.length > 0 ? children : undefined }];
  };
  return build(nodes[0], 0);
}

async function frameTreeOf(
  { backendDOMNodeId: backendNodeId }: AXNode,
  { cdp }: PageDocument,
  documents: PageDocument[],
): Promise<AccessibilityNode[]> {
  const { node } = await cdp.send('DOM.describeNode', { backendNodeId });
  const inner = documents.find(({ frameId }) => frameId === node.frameId);
  return inner ? treeOf(inner, documents) : [];
}

function textOf(given: Protocol.Accessibility.AXValue | undefined): string | undefined {
  const value: unknown = given?.value;
  return typeof value === 'number' || (typeof value === 'string' && value) ? String(value) : undefined;
}

function propertiesOf({ properties = [] }: AXNode): Record<string, unknown> | undefined {
  const plain = properties.flatMap(({ name, value }): [string, unknown][] =>
    value.value === undefined ? [] : [[name, value.value]],
  );
  return plain.length > 0 ? Object.fromEntries(plain) : undefined;
}
