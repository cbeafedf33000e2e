import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { SnapshotLine } from '../../../src/protocol/uiViews';
import { useClient } from '../../context';
import { movedBy } from '../../logs/listKeys';

const REF = /((?<=\[)e\d+(?=\])|(?<=\()e\d+(?=\)))/;
const PAGE_LINES = 10;
/** The browser lays out only the groups in view. */
const GROUP_LINES = 100;

interface Pointed {
  index: number;
  ref?: string | undefined;
}

/** The snapshot's text. The line or ref under the pointer, or else the keyboard's line, is marked in the picture. */
export function SnapshotLines({ lines }: { lines: SnapshotLine[] }): VNode {
  const { store } = useClient();
  const [hovered, setHovered] = useState<Pointed>();
  const [cursor, setCursor] = useState(-1);
  const [hasFocus, setHasFocus] = useState(false);

  const pointed = hovered ?? (hasFocus ? { index: cursor, ref: undefined } : undefined);
  const highlight = pointed && (pointed.ref ?? lines[pointed.index]?.place);
  useEffect(() => {
    store.update({ highlight });
    return () => store.update({ highlight: undefined });
  }, [store, highlight]);

  // The cursor's line is marked by hand, so that a key does not render thousands of lines again.
  const groups = useMemo(() => groupsOf(lines), [lines]);
  useLayoutEffect(() => {
    const line = document.getElementById(idOf(cursor));
    line?.setAttribute('aria-selected', 'true');
    return () => line?.removeAttribute('aria-selected');
  }, [cursor, groups]);

  const press = (event: KeyboardEvent): void => {
    const to = movedBy(event.key, cursor, lines.length, PAGE_LINES);
    if (to === undefined) return;
    event.preventDefault();
    setHovered(undefined);
    setCursor(to);
    document.getElementById(idOf(to))?.scrollIntoView({ block: 'nearest' });
  };
  const hover = ({ target }: PointerEvent): void => {
    const now = pointedAt(target);
    if (now?.index !== hovered?.index || now?.ref !== hovered?.ref) setHovered(now);
  };

  return (
    <div
      class="snapshot code"
      role="listbox"
      tabIndex={0}
      aria-label="Snapshot Lines"
      aria-activedescendant={lines[cursor] && idOf(cursor)}
      onPointerMove={hover}
      onPointerLeave={() => setHovered(undefined)}
      onClick={({ target }) => setCursor(pointedAt(target)?.index ?? -1)}
      onFocus={() => setHasFocus(true)}
      onBlur={() => setHasFocus(false)}
      onKeyDown={press}
    >
      {groups}
    </div>
  );
}

function idOf(index: number): string {
  return `snapshot-line-${index}`;
}

function pointedAt(target: EventTarget | null): Pointed | undefined {
  if (!(target instanceof HTMLElement)) return undefined;
  const index = target.closest<HTMLElement>('[data-index]')?.dataset.index;
  return index === undefined ? undefined : { index: Number(index), ref: target.dataset.ref };
}

function groupsOf(lines: SnapshotLine[]): VNode[] {
  return Array.from({ length: Math.ceil(lines.length / GROUP_LINES) }, (_, group) => {
    const start = group * GROUP_LINES;
    return (
      <div key={group} class="snapshot-group" role="presentation">
        {lines.slice(start, start + GROUP_LINES).map((line, offset) => (
          <div
            key={offset}
            id={idOf(start + offset)}
            role="option"
            data-index={start + offset}
            data-kind={kindOf(line)}
          >
            {withRefsMarked(line)}
          </div>
        ))}
      </div>
    );
  });
}

function kindOf({ text, place }: SnapshotLine): string | undefined {
  if (!place) return 'note';
  return /^#+ /.test(text) ? 'heading' : undefined;
}

function withRefsMarked({ text, place }: SnapshotLine): ComponentChildren {
  if (!place) return text;
  // What the pattern captures is at the odd places.
  return text.split(REF).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} data-ref={piece}>
        {piece}
      </span>
    ),
  );
}
