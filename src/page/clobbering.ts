// A form's fields hide its properties of the same name, in every world: <input name="parentNode">.

/** Common field names. They do not count, so no script here may read these properties from what may be a form. */
const HARMLESS_NAMES = new Set(['id', 'role', 'prefix', 'slot', 'part', 'children', 'remove', 'before', 'after']);

let verdicts = new WeakMap<HTMLFormElement, boolean>();

/** The page may have renamed its fields since the last call. */
export function forgetClobbering(): void {
  verdicts = new WeakMap();
}

/** Such a form cannot be asked anything, so the tree is read as if its children stood in its place. */
export function isClobbered(node: Node): boolean {
  if (!(node instanceof HTMLFormElement)) return false;
  const verdict = verdicts.get(node) ?? fieldNamesOf(node).some(hidesProperty);
  verdicts.set(node, verdict);
  return verdict;
}

export function realChildrenOf(node: Node): Node[] {
  return [...Reflect.get(Node.prototype, 'childNodes', node)];
}

export function realChildElementAt(element: Element, index: number): Element | null {
  return Reflect.get(Element.prototype, 'children', element).item(index);
}

export function realParentOf(node: Node): Node | null {
  return node instanceof HTMLFormElement ? Reflect.get(Node.prototype, 'parentNode', node) : node.parentNode;
}

function fieldNamesOf(form: HTMLFormElement): (string | null)[] {
  const fields = Reflect.get(HTMLFormElement.prototype, 'elements', form);
  const images = Element.prototype.getElementsByTagName.call(form, 'img');
  return [...fields, ...images].flatMap((field) => [field.getAttribute('name'), field.getAttribute('id')]);
}

function hidesProperty(name: string | null): boolean {
  return name !== null && name in Element.prototype && !HARMLESS_NAMES.has(name);
}

export function realAttributeOf(element: Element, name: string): string {
  return Element.prototype.getAttribute.call(element, name) ?? '';
}
