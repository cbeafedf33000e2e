import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TabKey } from '../../src/protocol/uiCommands';
import { IconButton } from '../components/iconButton';
import { Placeholder } from '../components/placeholder';
import { TabList } from '../components/tabList';
import { MemoryContext } from '../logs/useRemembered';
import { useField, type Store } from '../store';
import { ActivityView } from '../views/activity/activityView';
import { AuditView } from '../views/audit/auditView';
import { ConsoleView } from '../views/console/consoleView';
import { NetworkView } from '../views/network/networkView';
import { SnapshotView } from '../views/snapshot/snapshotView';
import { VIEW_NAMES, type Layout } from './layout';
import { Sash } from './sash';

const PANEL_ID = 'drawer-view';
const TAB_VIEWS = { Snapshot: SnapshotView, Network: NetworkView, Console: ConsoleView };

interface Props {
  layout: Store<Layout>;
  isBeside: boolean;
  fitsBeside: boolean;
  target: TabKey | undefined;
}

/** Only the open view is mounted, and so only it is sent anything. */
export function Drawer({ layout, isBeside, fitsBeside, target }: Props): VNode {
  const memory = useMemo(() => new Map<string, unknown>(), []);
  const view = useField(layout, 'view');
  const isOpen = useField(layout, 'isOpen');
  const share = useField(layout, 'share');
  return (
    <section class="drawer" aria-label="Views" data-open={isOpen} style={{ '--share': `${share}%` }}>
      {isOpen && <Sash share={share} isBeside={isBeside} onResize={(to) => layout.update({ share: to })} />}
      <div class="drawer-bar">
        <TabList
          label="Views"
          names={VIEW_NAMES}
          current={view}
          panelId={isOpen ? PANEL_ID : undefined}
          onPick={(name) => layout.update({ view: name, isOpen: true })}
        />
        {isOpen && fitsBeside && (
          <IconButton
            icon={isBeside ? 'layout-panel' : 'layout-sidebar-right'}
            label={isBeside ? 'Move Views Below' : 'Move Views Beside'}
            onClick={() => layout.update({ isBeside: !isBeside })}
          />
        )}
        <IconButton
          icon={isOpen ? `chevron-${isBeside ? 'right' : 'down'}` : 'chevron-up'}
          label={isOpen ? 'Hide Views' : 'Show Views'}
          onClick={() => layout.update({ isOpen: !isOpen })}
        />
      </div>
      {isOpen && (
        <div class="drawer-view" id={PANEL_ID} role="tabpanel" aria-label={view}>
          <MemoryContext.Provider value={memory}>
            <View view={view} target={target} />
          </MemoryContext.Provider>
        </div>
      )}
    </section>
  );
}

function View({ view, target }: Pick<Layout, 'view'> & Pick<Props, 'target'>): VNode {
  if (view === 'Activity') return <ActivityView />;
  if (view === 'Audit') return <AuditView />;
  if (!target) {
    return (
      <Placeholder icon="browser" title="No tab to inspect">
        <p>This view follows the tab in the live view.</p>
      </Placeholder>
    );
  }
  const TabView = TAB_VIEWS[view];
  return <TabView key={`${target.session}/${target.tab}`} target={target} />;
}
