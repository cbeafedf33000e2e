import type { CSSProperties, VNode } from 'preact';
import type { Phases, RequestRow } from '../../../src/protocol/uiViews';
import { formatDuration } from '../../logs/format';

const PHASE_NAMES: [keyof Phases, string][] = [
  ['blocked', 'Queued'],
  ['dns', 'DNS lookup'],
  ['connect', 'Connecting'],
  ['ssl', 'TLS handshake'],
  ['send', 'Sending'],
  ['wait', 'Waiting'],
  ['receive', 'Receiving'],
];

function span(start: number, length: number, whole: number): CSSProperties {
  return { left: `${Math.min(Math.max(start / whole, 0), 1) * 100}%`, width: `${Math.min(length / whole, 1) * 100}%` };
}

/** A request's wait and download, on a scale that spans the rows in view, so that it stays legible in a long log. */
export function TimingBar({ row, among }: { row: RequestRow; among: RequestRow[] }): VNode {
  const first = Math.min(...among.map(({ startedAt }) => startedAt));
  const last = Math.max(...among.map(({ startedAt, durationMs, waitMs }) => startedAt + (durationMs ?? waitMs ?? 0)));
  const whole = Math.max(last - first, 1);
  const start = row.startedAt - first;
  const waitMs = row.waitMs ?? row.durationMs;
  const receiveMs = Math.max((row.durationMs ?? 0) - (waitMs ?? 0), 0);
  const label =
    waitMs === undefined ? 'No answer' : `Waited ${formatDuration(waitMs)}, received in ${formatDuration(receiveMs)}`;
  return (
    <div class="timing-track" role="img" aria-label={label} title={label}>
      <span data-phase={row.state === 'answered' ? 'wait' : 'blocked'} style={span(start, waitMs ?? 0, whole)} />
      {receiveMs > 0 && <span data-phase="receive" style={span(start + (waitMs ?? 0), receiveMs, whole)} />}
    </div>
  );
}

export function PhaseChart({ phases }: { phases: Phases }): VNode {
  const parts = PHASE_NAMES.flatMap(([phase, name]) => {
    const ms = phases[phase];
    return ms === undefined ? [] : [{ phase, name, ms }];
  });
  if (parts.length === 0) return <p class="muted">There is no timing until the request is answered.</p>;
  const sumOf = (some: typeof parts): number => some.reduce((sum, { ms }) => sum + ms, 0);
  const whole = sumOf(parts);
  return (
    <table class="phases">
      <tbody>
        {parts.map(({ phase, name, ms }, index) => (
          <tr key={phase}>
            <th scope="row">{name}</th>
            <td>
              <div class="timing-track">
                <span data-phase={phase} style={span(sumOf(parts.slice(0, index)), ms, whole || 1)} />
              </div>
            </td>
            <td>{ms.toFixed(1)} ms</td>
          </tr>
        ))}
        <tr>
          <th scope="row">Total</th>
          <td />
          <td>{whole.toFixed(1)} ms</td>
        </tr>
      </tbody>
    </table>
  );
}
