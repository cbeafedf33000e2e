import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './icon';

interface Props {
  icon: string;
  title: string;
  isError?: boolean;
  children?: ComponentChildren;
}

/** What a view shows while it is empty, loading or broken. */
export function Placeholder({ icon, title, isError, children }: Props): VNode {
  return (
    <div class="placeholder" role={isError ? 'alert' : 'status'}>
      <Icon name={icon} />
      <h1>{title}</h1>
      {children}
    </div>
  );
}
