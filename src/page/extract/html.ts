import { isElement, type SeenElement, type SeenNode } from './seenTree';

const VOID_TAGS = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;
const ENTITIES: Record<string, string | undefined> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The markup of what is seen. A shadow root's or a frame's content stands inside its element. */
export function htmlOf(node: SeenNode, keepsBreaks = false): string {
  if (!isElement(node)) {
    const text = keepsBreaks ? node : node.replace(/[ \t\r\n]+/g, (space) => (space.includes('\n') ? '\n' : ' '));
    return escape(text, /[&<>]/g);
  }
  const opening = `<${node.tag}${attributesOf(node)}>`;
  if (VOID_TAGS.test(node.tag)) return opening;
  const content = node.shows === undefined ? node.children : [node.shows];
  const inside = content.map((child) => htmlOf(child, node.keepsBreaks)).join('');
  const shown = node.tag === 'select' ? `<option selected>${inside}</option>` : inside;
  return `${opening}${shown}</${node.tag}>`;
}

function attributesOf({ attributes }: SeenElement): string {
  const written = Object.entries(attributes).map(([name, value]) => {
    if (value === undefined) return '';
    return value ? ` ${name}="${escape(value, /[&<>"]/g)}"` : ` ${name}`;
  });
  return written.join('');
}

function escape(text: string, special: RegExp): string {
  return text.replace(special, (character) => ENTITIES[character] ?? character);
}
