import type { Surface } from './surface';

/** An on-screen keyboard may report these as edits, with no key. */
const KEYS_OF_EDITS: Record<string, { key: string; keyCode: number; text: string } | undefined> = {
  deleteContentBackward: { key: 'Backspace', keyCode: 8, text: '' },
  deleteContentForward: { key: 'Delete', keyCode: 46, text: '' },
  insertLineBreak: { key: 'Enter', keyCode: 13, text: '\r' },
};

/** Text that no single key makes: from input methods, dead keys, emoji pickers, dictation and on-screen keyboards. */
export function forwardComposition({ keys, send, signal }: Surface): void {
  let isComposing = false;

  const commit = ({ data }: CompositionEvent): void => {
    isComposing = false;
    send(data ? { kind: 'text', text: data } : { kind: 'compose', text: '' });
    // Korean input starts its next syllable at once, and emptying the field would end that too.
    setTimeout(() => {
      if (!isComposing) keys.value = '';
    });
  };

  const edit = (event: InputEvent): void => {
    if (event.isComposing || event.inputType.includes('Composition')) return;
    event.preventDefault();
    const key = KEYS_OF_EDITS[event.inputType];
    if (key) {
      const press = { kind: 'key', ...key, code: key.key, location: 0, repeat: false, modifiers: 0 } as const;
      send({ ...press, phase: 'down' });
      send({ ...press, phase: 'up', text: '' });
    } else if (event.inputType === 'insertText' && event.data) {
      send({ kind: 'text', text: event.data });
    }
  };

  keys.addEventListener('compositionstart', () => (isComposing = true), { signal });
  keys.addEventListener('compositionupdate', ({ data }) => send({ kind: 'compose', text: data }), { signal });
  keys.addEventListener('compositionend', commit, { signal });
  keys.addEventListener('beforeinput', edit, { signal });
}
