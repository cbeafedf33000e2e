import type { VNode } from 'preact';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { RequestDetails as Details, RequestRow, RequestSide } from '../../../src/protocol/uiViews';
import { CopyButton } from '../../components/copyButton';
import { Icon } from '../../components/icon';
import { TabList } from '../../components/tabList';
import { useClient } from '../../context';
import { Answered, Facts, Part } from '../../logs/detailParts';
import { StackPart } from '../../logs/stackPart';
import { useAnswer } from '../../logs/useAnswer';
import { useRemembered } from '../../logs/useRemembered';
import { Body, Messages } from './body';
import { PhaseChart } from './timing';

const PAGES = ['Headers', 'Payload', 'Response', 'Timing'] as const;
const PANEL_ID = 'request-page';

type Page = (typeof PAGES)[number];

interface Props {
  target: TabKey;
  row: RequestRow;
}

export function RequestDetails({ target, row, closeButton }: Props & { closeButton: VNode }): VNode {
  const client = useClient();
  const [page, setPage] = useRemembered<Page>('request page', 'Headers');
  const getCurl = async (): Promise<string> => (await client.call('panel_curl', { ...target, id: row.id })).command;
  return (
    <>
      <div class="details-bar">
        <TabList label="Request" names={PAGES} current={page} panelId={PANEL_ID} onPick={setPage} />
        <CopyButton
          icon="terminal"
          label="Copy as curl, with Cookies"
          isDisabled={!row.url.startsWith('http')}
          getText={getCurl}
        />
        {closeButton}
      </div>
      <div class="details-content" id={PANEL_ID} role="tabpanel" aria-label={page} tabIndex={0} key={row.id}>
        <RequestPage target={target} row={row} page={page} />
      </div>
    </>
  );
}

function RequestPage({ target, row, page }: Props & { page: Page }): VNode {
  const client = useClient();
  const version = [row.state, row.status, row.durationMs, row.messageCount].join();
  const answer = useAnswer(() => client.call('panel_request', { ...target, id: row.id }), version);
  const show = (details: Details): VNode => {
    switch (page) {
      case 'Headers':
        return <Headers row={row} details={details} />;
      case 'Payload':
        return <Body body={details.request.body} />;
      case 'Response':
        return details.messages ? <Messages messages={details.messages} /> : <Body body={details.response.body} />;
      case 'Timing':
        return <PhaseChart phases={details.phases} />;
    }
  };
  return <Answered answer={answer}>{({ details }) => show(details)}</Answered>;
}

function Headers({ row, details }: { row: RequestRow; details: Details }): VNode {
  const isRefused = row.state === 'refused';
  return (
    <>
      {row.reason && (
        <p class="verdict">
          <Icon name={isRefused ? 'shield' : 'error'} />
          <span>
            <strong>{isRefused ? 'Refused by policy.' : 'Failed.'}</strong> {row.reason}
          </span>
        </p>
      )}
      <Part title="General">
        <Facts
          facts={[
            ['URL', details.url],
            ['Method', row.method],
            ['Status', row.status === undefined ? row.state : `${row.status} ${details.statusText}`],
            ['Protocol', details.protocol],
            ['Served by', row.servedBy],
            ['Started by', details.initiator],
          ]}
        />
      </Part>
      <StackPart title="Started at" stack={details.stack} />
      <Side title="Response headers" cookiesTitle="Cookies that the browser refused" side={details.response} />
      <Side title="Request headers" cookiesTitle="Cookies that the browser withheld" side={details.request} />
    </>
  );
}

function Side({ title, cookiesTitle, side }: { title: string; cookiesTitle: string; side: RequestSide }): VNode {
  const { headers, blockedCookies } = side;
  return (
    <>
      {headers.length > 0 && (
        <Part title={title}>
          <Facts facts={headers.map(({ name, value }) => [name, value])} />
        </Part>
      )}
      {blockedCookies.length > 0 && (
        <Part title={cookiesTitle}>
          <pre class="code">{blockedCookies.join('\n')}</pre>
        </Part>
      )}
    </>
  );
}
