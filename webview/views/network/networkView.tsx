import type { VNode } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { RequestRow } from '../../../src/protocol/uiViews';
import { Choice } from '../../components/choice';
import { Icon } from '../../components/icon';
import { IconButton } from '../../components/iconButton';
import { formatBytes, formatCount, formatDuration, shortName } from '../../logs/format';
import { LogView, type LogKind } from '../../logs/logView';
import { useLog } from '../../logs/useFeed';
import { useRemembered } from '../../logs/useRemembered';
import { HarDialog } from './harDialog';
import { RequestDetails } from './requestDetails';
import { hasFailed, hostOf, statusOf } from './requestText';
import { TimingBar } from './timing';

const TYPES = [
  ['all', 'All types'],
  ['fetch xhr', 'Fetch and XHR'],
  ['document', 'Documents'],
  ['script', 'Scripts'],
  ['stylesheet', 'Styles'],
  ['image', 'Images'],
  ['media', 'Media'],
  ['font', 'Fonts'],
  ['websocket eventsource', 'Streams'],
  ['other', 'Other'],
] as const;

const OUTCOMES = [
  ['all', 'Any status'],
  ['failed', 'Failed'],
  ['refused', 'Refused by policy'],
  ['pending', 'Pending'],
] as const;

type TypeGroup = (typeof TYPES)[number][0];

const GROUP_OF_TYPE = new Map(TYPES.flatMap(([group]) => group.split(' ').map((type) => [type, group] as const)));

const REQUESTS: LogKind<RequestRow> = {
  title: 'Requests',
  noun: 'request',
  icon: 'arrow-swap',
  whenEmpty: 'Requests of this tab, its frames and its workers appear here.',
  columns: [
    { title: 'Name', name: 'main', cell: (row) => <Name row={row} /> },
    { title: 'Method', name: 'method', cell: ({ method }) => method },
    { title: 'Status', name: 'status', cell: statusOf },
    { title: 'Type', name: 'type', cell: ({ type }) => type },
    { title: 'Size', name: 'size', cell: sizeOf },
    {
      title: 'Time',
      name: 'duration',
      cell: ({ durationMs }) => durationMs !== undefined && formatDuration(durationMs),
    },
    { title: 'Timing', name: 'timing', cell: (row, inView) => <TimingBar row={row} among={inView} /> },
  ],
  toneOf: (row) => (hasFailed(row) ? 'error' : row.state === 'answered' ? undefined : 'muted'),
  textOf: (row) => `${row.method} ${row.url} ${statusOf(row)} ${row.type} ${row.reason ?? ''}`,
};

export function NetworkView({ target }: { target: TabKey }): VNode {
  const log = useLog({ view: 'network', target });
  const [types, setTypes] = useRemembered<TypeGroup>('types', 'all');
  const [outcome, setOutcome] = useRemembered<(typeof OUTCOMES)[number][0]>('status', 'all');
  const [exported, setExported] = useState<RequestRow[]>();
  const isWanted = useCallback(
    (row: RequestRow) =>
      (types === 'all' || types === (GROUP_OF_TYPE.get(row.type) ?? 'other')) &&
      (outcome === 'all' || (outcome === 'failed' ? hasFailed(row) : row.state === outcome)),
    [types, outcome],
  );
  return (
    <>
      <LogView
        kind={REQUESTS}
        target={target}
        log={log}
        isWanted={isWanted}
        filters={
          <>
            <Choice label="Type" value={types} choices={TYPES} onChange={setTypes} />
            <Choice label="Status" value={outcome} choices={OUTCOMES} onChange={setOutcome} />
          </>
        }
        actions={(listed) => (
          <IconButton
            icon="download"
            label="Export HAR…"
            isDisabled={listed.length === 0}
            onClick={() => setExported(listed)}
          />
        )}
        totals={totalsOf}
        details={(row, closeButton) => <RequestDetails target={target} row={row} closeButton={closeButton} />}
      />
      {exported && <HarDialog target={target} rows={exported} onClose={() => setExported(undefined)} />}
    </>
  );
}

function Name({ row: { url, state, reason } }: { row: RequestRow }): VNode {
  const [name, host] = [shortName(url), hostOf(url)];
  return (
    <span title={reason ? `${url}\n${reason}` : url}>
      {state === 'refused' && <Icon name="shield" />}
      <bdi>{name}</bdi> <bdi class="muted">{reason ?? (name.startsWith(host) ? '' : host)}</bdi>
    </span>
  );
}

function sizeOf({ servedBy, bytes, state }: RequestRow): string {
  if (servedBy) return servedBy === 'cache' ? 'cache' : 'worker';
  return state === 'answered' ? formatBytes(bytes) : '';
}

function totalsOf(rows: RequestRow[]): (string | false)[] {
  const refused = rows.filter(({ state }) => state === 'refused').length;
  const failed = rows.filter(hasFailed).length - refused;
  return [
    rows.length > 0 && formatBytes(rows.reduce((sum, { bytes }) => sum + bytes, 0)),
    failed > 0 && `${formatCount(failed)} failed`,
    refused > 0 && `${formatCount(refused)} refused by policy`,
  ];
}
