import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { SessionView, TabView } from '../../../src/protocol/uiMessages';
import { closeTab, openTab, pickTab } from '../../actions';
import { Icon } from '../../components/icon';
import { IconButton } from '../../components/iconButton';
import { useClient } from '../../context';
import { titleOf, type Watched } from './watched';

interface Props {
  sessions: SessionView[];
  watched: Watched;
}

export function TabStrip({ sessions, watched }: Props): VNode {
  const client = useClient();
  const { session } = watched;
  return (
    <div class="tab-strip">
      <ul aria-label="Tabs">
        {session.tabs.map((tab) => (
          <TabItem key={tab.id} session={session.id} tab={tab} isCurrent={tab === watched.tab} />
        ))}
      </ul>
      <IconButton icon="add" label="New Tab" onClick={() => openTab(client, { session: session.id })} />
      <SessionPicker sessions={sessions} watched={watched} />
    </div>
  );
}

function TabItem({ session, tab, isCurrent }: { session: string; tab: TabView; isCurrent: boolean }): VNode {
  const client = useClient();
  const item = useRef<HTMLLIElement>(null);
  const target = { session, tab: tab.id };
  const title = titleOf(tab);
  useEffect(() => {
    if (isCurrent) item.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [isCurrent]);
  return (
    <li class="tab" ref={item} data-current={isCurrent}>
      <button
        type="button"
        class="tab-title"
        title={`${title}\n${tab.url}`}
        aria-current={isCurrent}
        onClick={() => isCurrent || pickTab(client, target)}
      >
        <Icon name={tab.isLoading ? 'loading' : 'globe'} />
        <bdi>{title}</bdi>
      </button>
      <IconButton icon="close" label={`Close ${title}`} onClick={() => closeTab(client, target)} />
    </li>
  );
}

function SessionPicker({ sessions, watched }: Props): VNode {
  const client = useClient();
  const pick = (id: string): void => {
    const tab = sessions.find((session) => session.id === id)?.tabs.at(-1);
    if (tab) pickTab(client, { session: id, tab: tab.id });
  };
  return (
    <div class="select">
      <select
        aria-label="Session"
        title="Session"
        value={watched.session.id}
        onChange={(event) => pick(event.currentTarget.value)}
      >
        {sessions.map(({ id, createdBy, profile, tabs }) => (
          <option key={id} value={id} disabled={tabs.length === 0}>
            {createdBy} · {profile ?? id}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </div>
  );
}
