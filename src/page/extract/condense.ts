import { isBlank } from '../text';
import { isElement, isTable, type SeenElement, type SeenNode } from './seenTree';
import { isCodeBlock } from './simpleDom';
import { asParagraph, codeAsParagraph, contentOf, isPlainBlock, isWrittenParagraph } from './writtenBlock';

const INLINE_CODE = /^(code|kbd|samp|tt)$/;

/**
 * The same content in far fewer elements, since turndown pays dearly for each. Spans that only colour their text are
 * dissolved, and plain paragraphs, headings, lists and code are written here. `above` has the nearest ancestor first.
 */
export function condensed(element: SeenElement, above: SeenElement[] = [], isInTable = false): SeenElement {
  // In a table's cell, code has another form.
  if (isCodeBlock(element)) return isInTable ? element : codeAsParagraph(element, above);
  // Text in these gets no escapes.
  if (INLINE_CODE.test(element.tag) && element.children.some(isMoreThanText)) return element;
  const children: SeenNode[] = [];
  const holdsCells = isInTable || isTable(element);
  // A list directly in an item is spaced differently.
  const mayUngroup = element.tag !== 'li';
  const addChildrenOf = (parent: SeenElement, grandparent: SeenElement | undefined): void => {
    const lineage = grandparent ? [parent, grandparent] : [parent];
    for (const node of parent.children) {
      if (!isElement(node)) addText(children, node);
      else if (isWrapper(node) && node.keepsBreaks === element.keepsBreaks) addChildrenOf(node, parent);
      else if (mayUngroup && onlyGroupsBlocks(node)) addChildrenOf(node, parent);
      else addElement(children, condensed(node, lineage, holdsCells));
    }
  };
  addChildrenOf(element, above[0]);
  return asParagraph({ ...element, children, markdown: contentOf(element, children) }, above[0]);
}

function addText(children: SeenNode[], text: string): void {
  const last = children.at(-1);
  if (typeof last === 'string') children[children.length - 1] = last + text;
  else if (!last || !isWrittenParagraph(last) || !isBlank(text)) children.push(text);
}

/** Written paragraphs that follow each other become one element. */
function addElement(children: SeenNode[], element: SeenElement): void {
  const last = children.at(-1);
  if (last && isWrittenParagraph(last) && isWrittenParagraph(element)) {
    last.markdown += `\n\n${element.markdown}`;
    last.children.push({ ...element, markdown: undefined });
  } else {
    children.push(element);
  }
}

function onlyGroupsBlocks(element: SeenElement): boolean {
  const isBlock = (node: SeenNode): boolean => (isElement(node) ? node.flow === 'block' : isBlank(node));
  return /^(section|dl|dd)$/.test(element.tag) && isPlainBlock(element) && element.children.every(isBlock);
}

function isWrapper({ tag, flow, isStruck, attributes }: SeenElement): boolean {
  const name = attributes.role ?? attributes.title ?? attributes['aria-label'];
  return tag === 'span' && flow === 'inline' && !isStruck && name === undefined;
}

function isMoreThanText(node: SeenNode): boolean {
  return isElement(node) && (!isWrapper(node) || node.children.some(isMoreThanText));
}
