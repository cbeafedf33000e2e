import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { estimateTokenCount } from 'tokenx';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { Failure } from '../../../src/protocol/uiMessages';
import type { SnapshotPreview, SnapshotScope } from '../../../src/protocol/uiViews';
import { Choice } from '../../components/choice';
import { CopyButton } from '../../components/copyButton';
import { Placeholder } from '../../components/placeholder';
import { counted, formatCount } from '../../logs/format';
import { matcherOf, TextFilter } from '../../logs/textFilter';
import { useSnapshot } from '../../logs/useFeed';
import { useRemembered } from '../../logs/useRemembered';
import { SnapshotLines } from './snapshotLines';

const SCOPES = [
  ['default', 'As the agent gets it'],
  ['whole', 'Whole page'],
  ['interactive', 'Controls only'],
] as const;

export function SnapshotView({ target }: { target: TabKey }): VNode {
  const [scope, setScope] = useRemembered<SnapshotScope>('scope', 'default');
  const [filter, setFilter] = useRemembered('line filter', '');
  const update = useSnapshot({ view: 'snapshot', target, scope });
  const preview = update && 'preview' in update ? update.preview : undefined;
  const text = useMemo(() => preview?.lines.map((line) => line.text).join('\n') ?? '', [preview]);
  return (
    <>
      <div class="view-bar">
        <TextFilter label="Filter Lines" value={filter} onChange={setFilter} />
        <Choice label="Scope" value={scope} choices={SCOPES} onChange={setScope} />
        <span class="view-actions">
          <CopyButton label="Copy Snapshot" isDisabled={!preview} getText={() => text} />
        </span>
      </div>
      {preview && <Page preview={preview} text={text} filter={filter} />}
      {update && 'failure' in update && <Unreadable failure={update.failure} />}
      {!update && (
        <Placeholder icon="loading" title="Reading the page…">
          <p>If an agent is at work on this tab, its call goes first.</p>
        </Placeholder>
      )}
    </>
  );
}

function Page({ preview, text, filter }: { preview: SnapshotPreview; text: string; filter: string }): VNode {
  const tokens = useMemo(() => estimateTokenCount(text), [text]);
  const lines = useMemo(() => {
    const matches = matcherOf(filter);
    return preview.lines.filter((line) => matches(line.text));
  }, [preview, filter]);
  const status = [
    `About ${counted(tokens, 'token')}`,
    counted(text.length, 'character'),
    `${filter ? `${formatCount(lines.length)} of ` : ''}${counted(preview.lines.length, 'line')}`,
    preview.isPartial && 'Cut to fit the budget',
  ];
  return (
    <>
      {lines.length > 0 ? (
        <SnapshotLines lines={lines} />
      ) : (
        <Placeholder icon="filter" title="No line matches the filter" />
      )}
      <p class="view-status">{status.filter(Boolean).join(' · ')}</p>
    </>
  );
}

function Unreadable({ failure }: { failure: Failure }): VNode {
  if (failure.code === 'dialog_open') {
    return (
      <Placeholder icon="comment" title="A dialog holds the page">
        <p>Nobody can read it until the dialog is answered.</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon="error" title="The page cannot be read" isError>
      <p>{failure.message}</p>
    </Placeholder>
  );
}
