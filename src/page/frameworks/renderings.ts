import type { FrameworkFacts, Rendering } from '../../protocol/frameworkApi';
import { at, chain, numberAt, ownLike, textAt } from './loose';

const MAX_RENDERINGS = 40;

type Found = Pick<FrameworkFacts, 'framework' | 'renderings'>;

export function fiberOf(node: object): unknown {
  return ownLike(node, /^__react(Fiber|InternalInstance)\$/);
}

/** Markup that a framework was handed as text belongs to the nearest element that it did make. */
export function renderingsOf(path: object[]): Found {
  for (const node of path) {
    const found = ofReact(node) ?? ofSvelte(node) ?? ofVue(node);
    if (found) return found;
  }
  return { renderings: [] };
}

function ofReact(node: object): Found | undefined {
  const fiber = fiberOf(node);
  if (!fiber) return undefined;
  const renderings = chain(fiber, (link) => at(link, '_debugOwner'), MAX_RENDERINGS).map((link): Rendering => ({
    component: reactNameOf(at(link, '_debugOwner')),
    file: textAt(link, '_debugSource', 'fileName'),
    line: numberAt(link, '_debugSource', 'lineNumber'),
    column: numberAt(link, '_debugSource', 'columnNumber'),
    stack: textAt(link, '_debugStack', 'stack'),
  }));
  return { framework: 'React', renderings };
}

/** `memo` and `forwardRef` wrap the function that has the name, and a server component is only a name. */
function reactNameOf(owner: unknown): string | undefined {
  const types = chain(at(owner, 'type'), (type) => at(type, 'render') ?? at(type, 'type'), 3);
  const names = types.map((type) => textAt(type, 'displayName') ?? textAt(type, 'name'));
  return names.find(Boolean) ?? textAt(owner, 'name');
}

function ofSvelte(node: object): Found | undefined {
  const meta = at(node, '__svelte_meta');
  if (!meta) return undefined;
  // Svelte 4 counts lines from 0, and is the only one to keep an offset too.
  const firstLine = at(meta, 'loc', 'char') === undefined ? 1 : 0;
  const blocks = chain(at(meta, 'parent'), (block) => at(block, 'parent'), MAX_RENDERINGS);
  const places = [at(meta, 'loc'), ...blocks.filter((block) => at(block, 'type') === 'component')];
  const renderings = places.map((place): Rendering => {
    const file = textAt(place, 'file');
    const line = (numberAt(place, 'line') ?? 1) + 1 - firstLine;
    return { component: nameOfFile(file), file, line, column: (numberAt(place, 'column') ?? 0) + 1 };
  });
  return { framework: 'Svelte', renderings };
}

function ofVue(node: object): Found | undefined {
  // A slot's content is written in one component and drawn by another.
  const writer = at(node, '__vnode', 'ctx') ?? at(node, '__vueParentComponent');
  if (!writer) return at(node, '__vue_app__') ? { framework: 'Vue', renderings: [] } : undefined;
  const instances = chain(writer, (link) => at(link, 'vnode', 'ctx') ?? at(link, 'parent'), MAX_RENDERINGS);
  const renderings = instances.map((instance, index): Rendering => ({
    component: vueNameOf(instance),
    file: textAt(instance, 'type', '__file'),
    tagName: index === 0 ? undefined : (vueNameOf(instances[index - 1]) ?? 'component'),
  }));
  return { framework: 'Vue', renderings };
}

function vueNameOf(instance: unknown): string | undefined {
  const type = at(instance, 'type');
  return textAt(type, 'name') ?? textAt(type, '__name') ?? nameOfFile(textAt(type, '__file'));
}

function nameOfFile(file: string | undefined): string | undefined {
  return file && /([^\\/]+)\.\w+$/.exec(file)?.[1];
}
