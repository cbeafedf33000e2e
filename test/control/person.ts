import { PERSON } from '../../src/protocol/caller';
import type { TestRuntime } from '../support/runtime';

/** A person at a view, by the commands that a view sends. They act on the tab that was opened last. */
export function personAt(runtime: TestRuntime) {
  const session = runtime.sessions.all.at(-1)!;
  const tab = session.tabs.at(-1)!;
  const run = (command: string, input: object) =>
    runtime.pipeline.run(PERSON, command, { session: session.id, tab: tab.id, ...input });
  const input = (...events: object[]) => run('panel_input', { events });
  const press = (key: string, text: string, keyCode = 0) => {
    const event = { kind: 'key', key, code: '', keyCode, location: 0, repeat: false, modifiers: 0 };
    return input({ ...event, phase: 'down', text }, { ...event, phase: 'up', text: '' });
  };
  return {
    session,
    tab,
    run,
    takeOver: () => run('panel_control', { action: 'takeOver' }),
    handBack: () => run('panel_control', { action: 'handBack' }),
    decline: () => run('panel_control', { action: 'decline' }),
    click(x: number, y: number) {
      const event = { kind: 'mouse', x, y, button: 'left', clickCount: 1, modifiers: 0 };
      return input({ ...event, phase: 'down', buttons: 1 }, { ...event, phase: 'up', buttons: 0 });
    },
    /** A tab, a line break and a backspace stand for their keys. */
    async type(text: string) {
      for (const character of text) {
        if (character === '\t') await press('Tab', '', 9);
        else if (character === '\n') await press('Enter', '\r', 13);
        else if (character === '\b') await press('Backspace', '', 8);
        else await press(character, character);
      }
    },
    paste: (text: string) => input({ kind: 'text', text }),
  };
}
