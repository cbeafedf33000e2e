import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { navigate } from '../../actions';
import { useClient } from '../../context';
import { isTouchDevice } from './keyField';
import { BLANK_URL, isWatchOnly, type Watched } from './watched';

const LOCKED_HINT = 'Take over to enter an address';

interface Props {
  watched: Watched | undefined;
  inputRef: RefObject<HTMLInputElement | null>;
  /** The keyboard is for the page again. */
  onEntered: () => void;
}

/** What the person has typed, and the tab it is meant for: the view may follow an agent elsewhere meanwhile. */
interface Draft {
  text: string;
  target: TabKey | undefined;
}

export function AddressBar({ watched, inputRef, onEntered }: Props): VNode {
  const client = useClient();
  const [draft, setDraft] = useState<Draft>();
  const url = watched && watched.tab.url !== BLANK_URL ? watched.tab.url : '';
  const text = draft?.text ?? url;
  // The view may come to an agent's tab in the middle of an address that is meant for another.
  const isLocked = isWatchOnly(watched) && !draft;

  // An address that failed stays, to be corrected. One that is being typed stays whatever the page does.
  useLayoutEffect(() => {
    // A first address opens its own tab, which is blank until that address has been admitted.
    const awaitsFirstPage = draft?.target === undefined && url === '' && !isWatchOnly(watched);
    if (document.activeElement !== inputRef.current && !awaitsFirstPage) setDraft(undefined);
  }, [url, watched?.key.session, watched?.key.tab, watched?.tab.isLoading, isWatchOnly(watched)]);

  const submit = (): void => {
    if (isLocked || !text.trim()) return;
    const target = draft ? draft.target : watched?.key;
    if (target) client.send({ type: 'watch', target });
    navigate(client, target, text, { isRetry: !draft });
    // An on-screen keyboard would stay over the new page.
    if (isTouchDevice()) inputRef.current?.blur();
    else onEntered();
  };

  return (
    <input
      ref={inputRef}
      class="field address"
      type="text"
      inputMode="url"
      aria-label="Address"
      placeholder={isLocked ? LOCKED_HINT : 'Enter an address'}
      title={isLocked ? LOCKED_HINT : undefined}
      readOnly={isLocked}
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
      onKeyDown={(event) => {
        if (event.key === 'Escape') setDraft(undefined);
        if (event.key !== 'Enter' || event.isComposing) return;
        // The rest of this key would go to the page.
        event.preventDefault();
        submit();
      }}
    />
  );
}
