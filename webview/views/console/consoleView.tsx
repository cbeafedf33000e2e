import type { VNode } from 'preact';
import { useCallback } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { MessageRow } from '../../../src/protocol/uiViews';
import { Choice } from '../../components/choice';
import { Icon } from '../../components/icon';
import { SourceLink } from '../../components/sourceLink';
import { counted, formatClock, shortName } from '../../logs/format';
import { LogView, type LogKind } from '../../logs/logView';
import { useLog } from '../../logs/useFeed';
import { useRemembered } from '../../logs/useRemembered';
import { MessageDetails } from './messageDetails';

type Level = MessageRow['level'];

const ICONS: Record<Level, string> = { error: 'error', warning: 'warning', info: 'info', debug: 'debug' };
const LEVELS = [
  ['error warning info debug', 'All levels'],
  ['error warning', 'Errors and warnings'],
  ['error', 'Errors'],
  ['warning', 'Warnings'],
  ['info', 'Info'],
  ['debug', 'Debug'],
] as const;

const MESSAGES: LogKind<MessageRow> = {
  title: 'Messages',
  noun: 'message',
  icon: 'debug-console',
  whenEmpty: 'What the page logs or throws appears here.',
  columns: [
    {
      title: 'Message',
      name: 'main',
      cell: ({ level, text }) => (
        <>
          <Icon name={ICONS[level]} />
          <span class="visually-hidden">{level}: </span>
          <bdi class="code">{text}</bdi>
        </>
      ),
    },
    {
      title: 'Source',
      name: 'source',
      cell: ({ position, place }) =>
        place ? (
          <SourceLink place={place} label={shortName(`${place.file}:${place.line}`)} isOutOfTabOrder />
        ) : (
          <span title={position}>{position && shortName(position)}</span>
        ),
    },
    { title: 'Time', name: 'clock', cell: ({ at }) => formatClock(at) },
  ],
  toneOf: ({ level }) => (level === 'debug' ? 'muted' : level === 'info' ? undefined : level),
  textOf: ({ text, position = '', place }) => `${text} ${position} ${place?.file ?? ''}`,
};

export function ConsoleView({ target }: { target: TabKey }): VNode {
  const log = useLog({ view: 'console', target });
  const [levels, setLevels] = useRemembered<(typeof LEVELS)[number][0]>('levels', LEVELS[0][0]);
  const isWanted = useCallback(({ level }: MessageRow) => levels.includes(level), [levels]);
  return (
    <LogView
      kind={MESSAGES}
      target={target}
      log={log}
      isWanted={isWanted}
      filters={<Choice label="Level" value={levels} choices={LEVELS} onChange={setLevels} />}
      totals={(listed) => [total(listed, 'error'), total(listed, 'warning')]}
      details={(row, closeButton) => (
        <MessageDetails key={row.id} target={target} row={row} closeButton={closeButton} />
      )}
    />
  );
}

function total(rows: MessageRow[], wanted: Level): string | false {
  const { length } = rows.filter(({ level }) => level === wanted);
  return length > 0 && counted(length, wanted);
}
