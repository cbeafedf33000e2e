import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { TabKey } from '../../src/protocol/uiCommands';
import type { LogUpdate } from '../../src/protocol/uiViews';
import { IconButton } from '../components/iconButton';
import { Placeholder } from '../components/placeholder';
import { counted, formatCount } from './format';
import { LogTable, type Column, type Tone } from './logTable';
import { matcherOf, TextFilter } from './textFilter';
import { useRemembered } from './useRemembered';

/** What sets one log's view apart from another's. */
export interface LogKind<Row> {
  /** Such as "Requests". */
  title: string;
  /** Such as "request". */
  noun: string;
  icon: string;
  /** Says what will appear here. */
  whenEmpty: string;
  columns: Column<Row>[];
  toneOf: (row: Row) => Tone | undefined;
  /** What the text filter searches. */
  textOf: (row: Row) => string;
}

interface Props<Row> {
  kind: LogKind<Row>;
  /** The tab whose log it is, if it is a tab's. */
  target?: TabKey;
  log: LogUpdate<Row> | undefined;
  /** The view's own filters, and their controls. The function must keep its identity while they stay the same. */
  isWanted: (row: Row) => boolean;
  filters: ComponentChildren;
  actions?: (listed: Row[]) => ComponentChildren;
  /** Nothing offers to clear it, not even from view. */
  isPermanent?: boolean;
  /** More for the status line. */
  totals: (listed: Row[]) => (string | false)[];
  details: (row: Row, closeButton: VNode) => VNode;
}

/** A log as a filterable table, with the details of one row beside it or, where there is no room, over it. */
export function LogView<Row extends { id: number }>(props: Props<Row>): VNode {
  const { kind, target, log, isWanted, filters, actions, isPermanent, totals, details } = props;
  const [filter, setFilter] = useRemembered(`${kind.noun} filter`, '');
  const [clearedId, setClearedId] = useRemembered(`${kind.noun} cleared ${JSON.stringify(target)}`, 0);
  const [currentId, setCurrentId] = useState<number>();
  const [wantsDetails, setWantsDetails] = useState(false);
  const tableRef = useRef<HTMLDivElement>(null);
  const detailsRef = useRef<HTMLElement>(null);

  const kept = useMemo(() => log?.rows.filter(({ id }) => id > clearedId) ?? [], [log, clearedId]);
  const listed = useMemo(() => {
    const matches = matcherOf(filter);
    return kept.filter((row) => isWanted(row) && (!filter || matches(kind.textOf(row))));
  }, [kept, filter, isWanted]);
  const opened = wantsDetails ? listed.find(({ id }) => id === currentId) : undefined;

  // The keyboard goes with whichever of the two is on show.
  const hadDetails = useRef(false);
  useLayoutEffect(() => {
    if (wantsDetails && tableRef.current && getComputedStyle(tableRef.current).visibility === 'hidden') {
      detailsRef.current?.focus();
    }
    if (!wantsDetails && hadDetails.current) tableRef.current?.focus();
    hadDetails.current = wantsDetails;
  }, [wantsDetails, currentId]);

  const open = ({ id }: Row): void => {
    setCurrentId(id);
    setWantsDetails(true);
  };
  const closeButton = <IconButton icon="close" label="Close Details" onClick={() => setWantsDetails(false)} />;
  const share = listed.length === kept.length ? '' : `${formatCount(listed.length)} of `;
  const dropped = log?.dropped ? `The log is full: ${counted(log.dropped, `older ${kind.noun}`)} dropped` : false;
  const status = [share + counted(kept.length, kind.noun), ...totals(listed), dropped].filter(Boolean);

  return (
    <>
      <div class="view-bar">
        <TextFilter label={`Filter ${kind.title}`} value={filter} onChange={setFilter} />
        {filters}
        <span class="view-actions">
          {actions?.(listed)}
          {!isPermanent && (
            <IconButton
              icon="clear-all"
              label={`Clear ${kind.title} from View`}
              isDisabled={kept.length === 0}
              onClick={() => setClearedId(kept.at(-1)?.id ?? 0)}
            />
          )}
        </span>
      </div>
      <div class="log-body" onKeyDown={({ key }) => key === 'Escape' && setWantsDetails(false)}>
        {listed.length === 0 ? (
          <NoRows kind={kind} isLoading={!log} isFiltered={kept.length > 0} />
        ) : (
          <LogTable
            label={kind.title}
            rows={listed}
            columns={kind.columns}
            toneOf={kind.toneOf}
            currentId={currentId}
            isHeld={opened !== undefined}
            tableRef={tableRef}
            onMove={({ id }) => setCurrentId(id)}
            onOpen={open}
          />
        )}
        {opened && (
          <section class="log-details" aria-label="Details" tabIndex={-1} ref={detailsRef}>
            {details(opened, closeButton)}
          </section>
        )}
      </div>
      {log && <p class="view-status">{status.join(' · ')}</p>}
    </>
  );
}

function NoRows<Row>({
  kind,
  isLoading,
  isFiltered,
}: {
  kind: LogKind<Row>;
  isLoading: boolean;
  isFiltered: boolean;
}): VNode {
  if (isLoading) return <Placeholder icon="loading" title={`Loading ${kind.noun}s…`} />;
  if (isFiltered) return <Placeholder icon="filter" title={`No ${kind.noun} matches the filters`} />;
  return (
    <Placeholder icon={kind.icon} title={`No ${kind.noun}s yet`}>
      <p>{kind.whenEmpty}</p>
    </Placeholder>
  );
}
