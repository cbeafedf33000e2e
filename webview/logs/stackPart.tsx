import type { VNode } from 'preact';
import { DOUBTS } from '../../src/protocol/sourcePlace';
import type { StackLine } from '../../src/protocol/uiViews';
import { SourceLink } from '../components/sourceLink';
import { runsOf } from '../runsOf';
import { Part } from './detailParts';
import { counted } from './format';

/** A stack whose frames in the workspace are links. Each run of library frames is folded. */
export function StackPart({ title, stack }: { title: string; stack: StackLine[] }): VNode | null {
  if (stack.length === 0) return null;
  const hasOwnFrames = stack.some(({ place }) => !place.isLibrary);
  const runs = runsOf(stack, ({ place }) => Boolean(place.isLibrary));
  return (
    <Part title={title}>
      <ol class="stack code">
        {runs.map(({ key: isLibrary, members }, index) =>
          hasOwnFrames && isLibrary ? <Folded key={index} frames={members} /> : members.map(frameItem),
        )}
      </ol>
    </Part>
  );
}

function Folded({ frames }: { frames: StackLine[] }): VNode {
  return (
    <li class="folded">
      <details>
        <summary class="muted">{counted(frames.length, 'library frame')}</summary>
        <ol class="stack">{frames.map(frameItem)}</ol>
      </details>
    </li>
  );
}

function frameItem({ place }: StackLine, index: number): VNode {
  return (
    <li key={index}>
      {place.name} <SourceLink place={place} />
      {place.doubt && <span class="muted"> ({DOUBTS[place.doubt]})</span>}
      {place.code && <div class="muted">{place.code}</div>}
    </li>
  );
}
