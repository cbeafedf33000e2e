import type { VNode } from 'preact';
import type { CallRow } from '../../../src/protocol/uiViews';
import { Facts, Part } from '../../logs/detailParts';
import { formatClock, formatDuration } from '../../logs/format';
import { resultOf } from './callText';

export function CallDetails({ call, closeButton }: { call: CallRow; closeButton: VNode }): VNode {
  const { title, command, caller, session, tab, startedAt, durationMs, asked, changes } = call;
  return (
    <>
      <div class="details-bar">
        <h2>{title}</h2>
        {closeButton}
      </div>
      <div class="details-content" tabIndex={0} role="group" aria-label="Call">
        {asked.length > 0 && (
          <Part title="Asked">
            <pre class="code">{asked.join('\n')}</pre>
          </Part>
        )}
        <Part title="Result">
          <p>{resultOf(call)}</p>
          {changes.map((line, index) => (
            <pre key={index} class="code change" data-mark={line[0]}>
              {line}
            </pre>
          ))}
        </Part>
        <Part title="General">
          <Facts
            facts={[
              ['Command', command],
              ['Caller', caller],
              ['Session', session],
              ['Tab', tab],
              ['Started', formatClock(startedAt)],
              ['Took', durationMs === undefined ? undefined : formatDuration(durationMs)],
            ]}
          />
        </Part>
      </div>
    </>
  );
}
