import type { VNode } from 'preact';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { MessageDetails as Details, MessageRow } from '../../../src/protocol/uiViews';
import { CopyButton } from '../../components/copyButton';
import { useClient } from '../../context';
import { Answered, Facts, Part } from '../../logs/detailParts';
import { formatClock } from '../../logs/format';
import { StackPart } from '../../logs/stackPart';
import { useAnswer } from '../../logs/useAnswer';

const SOURCES = { console: 'The page', exception: 'An uncaught exception', browser: 'The browser' };

interface Props {
  target: TabKey;
  row: MessageRow;
  closeButton: VNode;
}

export function MessageDetails({ target, row, closeButton }: Props): VNode {
  const client = useClient();
  const ask = async (): Promise<Details> => (await client.call('panel_message', { ...target, id: row.id })).details;
  const answer = useAnswer(ask);
  return (
    <>
      <div class="details-bar">
        <h2>Message</h2>
        <CopyButton label="Copy Message" getText={async () => asText(await ask())} />
        {closeButton}
      </div>
      <div class="details-content" tabIndex={0} role="group" aria-label="Message">
        <Answered answer={answer}>
          {({ text, source, url, stack, errorStack, errorFrames }) => (
            <>
              <pre class="code">{text}</pre>
              <StackPart title="Stack" stack={stack} />
              {errorFrames && <StackPart title="The error's own stack" stack={errorFrames} />}
              {errorStack && !errorFrames && (
                <Part title="The error's own stack">
                  <pre class="code">{errorStack}</pre>
                </Part>
              )}
              <Part title="General">
                <Facts
                  facts={[
                    ['Level', row.level],
                    ['From', SOURCES[source]],
                    ['About', url],
                    ['Time', formatClock(row.at)],
                  ]}
                />
              </Part>
            </>
          )}
        </Answered>
      </div>
    </>
  );
}

function asText({ text, stack }: Details): string {
  return [text, ...stack.map(({ name, position }) => `    at ${name} (${position})`)].join('\n');
}
