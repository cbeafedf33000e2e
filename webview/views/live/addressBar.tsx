import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { navigate } from '../../actions';
import { useClient } from '../../context';
import { BLANK_URL, type Watched } from './watched';

interface Props {
  watched: Watched | undefined;
  inputRef: RefObject<HTMLInputElement | null>;
}

/** What the person has typed, and the tab it is meant for: the view may follow an agent elsewhere meanwhile. */
interface Draft {
  text: string;
  target: TabKey | undefined;
}

export function AddressBar({ watched, inputRef }: Props): VNode {
  const client = useClient();
  const [draft, setDraft] = useState<Draft>();
  const url = watched && watched.tab.url !== BLANK_URL ? watched.tab.url : '';
  const text = draft?.text ?? url;

  // An address that failed stays, to be corrected. One that is being typed stays whatever the page does.
  useLayoutEffect(() => {
    if (document.activeElement !== inputRef.current) setDraft(undefined);
  }, [url, watched?.key.session, watched?.key.tab, watched?.tab.isLoading]);

  const submit = (): void => {
    if (!text.trim()) return;
    const target = draft ? draft.target : watched?.key;
    if (target) client.send({ type: 'watch', target });
    navigate(client, target, text);
    inputRef.current?.blur();
  };

  return (
    <input
      ref={inputRef}
      class="field address"
      type="text"
      inputMode="url"
      aria-label="Address"
      placeholder="Enter an address, such as localhost:3000"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      value={text}
      onFocus={({ currentTarget }) => {
        currentTarget.select();
        setDraft(draft && { ...draft, target: watched?.key });
      }}
      onInput={({ currentTarget }) =>
        setDraft({ text: currentTarget.value, target: draft ? draft.target : watched?.key })
      }
      onKeyDown={({ key, isComposing }) => {
        if (key === 'Enter' && !isComposing) submit();
        if (key === 'Escape') setDraft(undefined);
      }}
    />
  );
}
