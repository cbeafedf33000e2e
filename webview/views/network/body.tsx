import { applyEdits, format } from 'jsonc-parser';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { BodyView, RequestDetails } from '../../../src/protocol/uiViews';
import { CopyButton } from '../../components/copyButton';
import { Icon } from '../../components/icon';
import { IconButton } from '../../components/iconButton';
import { counted, formatBytes, formatClock } from '../../logs/format';
import { useRemembered } from '../../logs/useRemembered';

/** Indenting takes time that grows with the square of the length. */
const MAX_INDENTED_CHARS = 50_000;

export function Body({ body }: { body: BodyView }): VNode {
  if (body.kind === 'absent') return <p class="muted">{body.reason}</p>;
  if (body.kind === 'binary') {
    return <p class="muted">A binary body of {formatBytes(body.bytes)}. A HAR export holds it.</p>;
  }
  return <TextBody text={body.text} omittedChars={body.omittedChars} />;
}

function TextBody({ text, omittedChars }: { text: string; omittedChars: number }): VNode {
  const [isIndented, setIsIndented] = useRemembered('indent', true);
  const indented = useMemo(() => indentedJson(text), [text]);
  return (
    <>
      <div class="body-actions">
        {indented && (
          <IconButton
            icon="json"
            label="Indent JSON"
            isPressed={isIndented}
            onClick={() => setIsIndented(!isIndented)}
          />
        )}
        {omittedChars === 0 && <CopyButton label="Copy Body" getText={() => text} />}
      </div>
      {omittedChars > 0 && (
        <p class="muted">The last {counted(omittedChars, 'character')} are not shown. A HAR export holds them.</p>
      )}
      <pre class="code">{(isIndented && indented) || text}</pre>
    </>
  );
}

/** Only white space changes. Parsing and writing it again would round large numbers and drop repeated keys. */
function indentedJson(text: string): string | undefined {
  if (text.length > MAX_INDENTED_CHARS || !/^\s*[[{]/.test(text)) return undefined;
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }));
}

export function Messages({
  messages: { kept, dropped },
}: {
  messages: NonNullable<RequestDetails['messages']>;
}): VNode {
  return (
    <>
      {dropped > 0 && <p class="muted">{counted(dropped, 'older message')} dropped.</p>}
      <ol class="stream code">
        {kept.map(({ id, direction, at, text }) => (
          <li key={id}>
            <Icon name={direction === 'sent' ? 'arrow-up' : 'arrow-down'} />
            <span class="visually-hidden">{direction}: </span>
            <bdi>{text}</bdi>
            <span class="muted">{formatClock(at)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}
