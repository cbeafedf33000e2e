import type { VNode } from 'preact';
import { useCallback, useEffect, useState } from 'preact/hooks';
import type { CallRow } from '../../../src/protocol/uiViews';
import { Choice } from '../../components/choice';
import { Icon } from '../../components/icon';
import { formatClock, formatCount, formatDuration } from '../../logs/format';
import { LogView, type LogKind } from '../../logs/logView';
import { useLog } from '../../logs/useFeed';
import { useRemembered } from '../../logs/useRemembered';
import { CallDetails } from './callDetails';
import { hasFailed, nameOf, resultOf } from './callText';

const OUTCOMES = [
  ['all', 'All calls'],
  ['running', 'Running'],
  ['failed', 'Failed'],
] as const;

const CALLS: LogKind<CallRow> = {
  title: 'Calls',
  noun: 'call',
  icon: 'history',
  whenEmpty: 'Each call that an agent makes appears here, with what it changed.',
  columns: [
    { title: 'Time', name: 'clock', cell: ({ startedAt }) => formatClock(startedAt) },
    { title: 'Caller', name: 'caller', cell: ({ caller }) => <bdi>{caller}</bdi> },
    {
      title: 'Call',
      name: 'main',
      cell: (call) => (
        <>
          <Icon name={call.outcome === undefined ? 'loading' : hasFailed(call) ? 'error' : 'pass'} />
          <span class="visually-hidden">{call.outcome ?? 'running'}: </span>
          {nameOf(call)} <bdi class="muted">{call.asked.join(', ')}</bdi>
        </>
      ),
    },
    { title: 'Result', name: 'result', cell: (call) => <bdi>{resultOf(call)}</bdi> },
    {
      title: 'Took',
      name: 'duration',
      cell: ({ startedAt, durationMs }) =>
        durationMs === undefined ? <Stopwatch since={startedAt} /> : formatDuration(durationMs),
    },
  ],
  toneOf: (call) => (hasFailed(call) ? 'error' : undefined),
  textOf: (call) => [call.caller, call.command, nameOf(call), call.session, ...call.asked, resultOf(call)].join(' '),
};

export function ActivityView(): VNode {
  const log = useLog({ view: 'activity' });
  const [outcome, setOutcome] = useRemembered<(typeof OUTCOMES)[number][0]>('outcome', 'all');
  const isWanted = useCallback(
    (call: CallRow) => outcome === 'all' || (outcome === 'failed' ? hasFailed(call) : call.outcome === undefined),
    [outcome],
  );
  return (
    <LogView
      kind={CALLS}
      log={log}
      isWanted={isWanted}
      filters={<Choice label="Outcome" value={outcome} choices={OUTCOMES} onChange={setOutcome} />}
      totals={(listed) => {
        const [running, failed] = [listed.filter((call) => !call.outcome).length, listed.filter(hasFailed).length];
        return [running > 0 && `${formatCount(running)} running`, failed > 0 && `${formatCount(failed)} failed`];
      }}
      details={(call, closeButton) => <CallDetails call={call} closeButton={closeButton} />}
    />
  );
}

function Stopwatch({ since }: { since: number }): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return <>{Math.max(Math.floor((now - since) / 1000), 0)} s</>;
}
