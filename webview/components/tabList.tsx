import type { VNode } from 'preact';

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  /** The id of the element that shows the current tab. Undefined while it is collapsed. */
  panelId: string | undefined;
  onPick: (name: Name) => void;
}

/** A row of text tabs, like those of the editor's panel. It is one stop for Tab, and arrow keys move within it. */
export function TabList<Name extends string>({ label, names, current, panelId, onPick }: Props<Name>): VNode {
  const move = (event: KeyboardEvent, list: HTMLElement): void => {
    const at = names.indexOf(current);
    const moves: Record<string, number | undefined> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const to = moves[event.key];
    const name = to === undefined ? undefined : names.at(to % names.length);
    if (name === undefined || name === current) return;
    event.preventDefault();
    onPick(name);
    list.querySelectorAll('button')[names.indexOf(name)]?.focus();
  };
  return (
    <div class="tab-list" role="tablist" aria-label={label} onKeyDown={(event) => move(event, event.currentTarget)}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          tabIndex={name === current ? 0 : -1}
          aria-selected={name === current && panelId !== undefined}
          aria-controls={name === current ? panelId : undefined}
          onClick={() => onPick(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
