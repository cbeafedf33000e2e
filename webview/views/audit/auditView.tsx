import type { VNode } from 'preact';
import { whatOf, whereOf, whoOf } from '../../../src/protocol/audit';
import type { AuditRow } from '../../../src/protocol/uiViews';
import { Facts } from '../../logs/detailParts';
import { formatClock } from '../../logs/format';
import { LogView, type LogKind } from '../../logs/logView';
import { useLog } from '../../logs/useFeed';
import { Verdict } from './verdict';

const NOTABLE = new Set(['stop', 'resume', 'recovery']);

const RECORDS: LogKind<AuditRow> = {
  title: 'Audit Log',
  noun: 'record',
  icon: 'law',
  whenEmpty: 'Each action is written to the audit log before it runs, by every Tiller that shares this data folder.',
  columns: [
    { title: 'Time', name: 'clock', cell: ({ at }) => formatClock(Date.parse(at) || 0) },
    { title: 'Who', name: 'caller', cell: (row) => <bdi>{row.caller ?? row.token}</bdi> },
    { title: 'What', name: 'main', cell: (row) => <bdi>{whatOf(row)}</bdi> },
    { title: 'Where', name: 'result', cell: (row) => <bdi>{whereOf(row)}</bdi> },
  ],
  toneOf: ({ event }) => (event === 'refusal' ? 'error' : NOTABLE.has(event) ? 'warning' : undefined),
  textOf: (row) => [whoOf(row), whatOf(row), whereOf(row)].join(' '),
};

const isWanted = (): boolean => true;

export function AuditView(): VNode {
  const log = useLog({ view: 'audit' });
  const first = log?.rows[0]?.seq ?? 1;
  return (
    <>
      <Verdict hasEntries={log && log.rows.length > 0} />
      <LogView
        kind={RECORDS}
        log={log && { ...log, dropped: 0 }}
        isWanted={isWanted}
        filters={null}
        isPermanent
        totals={() => [first > 1 && 'tiller audit list has the earlier ones']}
        details={(row, closeButton) => <Details row={row} closeButton={closeButton} />}
      />
    </>
  );
}

function Details({ row, closeButton }: { row: AuditRow; closeButton: VNode }): VNode {
  return (
    <>
      <div class="details-bar">
        <h2>Entry {row.seq}</h2>
        {closeButton}
      </div>
      <div class="details-content" tabIndex={0} role="group" aria-label="Entry">
        <Facts
          facts={[
            ['Time', new Date(row.at).toLocaleString()],
            ['Event', row.event],
            ['Caller', row.caller],
            ['Token', row.token],
            ['Command', row.command],
            ['Action', row.action],
            ['Steps', row.steps?.join(', ')],
            ['Session', row.session],
            ['Tab', row.tab],
            ['On', row.origin],
            ['To', row.target],
            ['Outcome', row.outcome],
            ['Hash', row.hash],
          ]}
        />
      </div>
    </>
  );
}
