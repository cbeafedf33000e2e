import type { VNode } from 'preact';

/** A codicon, by name. It is decoration: whatever holds it carries the label. */
export function Icon({ name }: { name: string }): VNode {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <span class={`codicon codicon-${name}${spin}`} aria-hidden="true" />;
}
