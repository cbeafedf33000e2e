import { PERSON } from '../../protocol/caller';
import type { ControlView } from '../../protocol/uiControl';
import type { Tab } from '../tab';

export function controlView(tab: Tab): ControlView {
  const { control } = tab.session;
  // A login often goes on in a popup, where the person still needs to see what was asked.
  const heldWith = control.holdOn(tab)?.tabs ?? [];
  const request = [tab, ...heldWith].map((member) => control.requestOn(member)).find(Boolean);
  const unheld = isPersonsOwn(tab) ? 'own' : 'watching';
  return {
    mode: control.holdOn(tab) ? 'held' : unheld,
    request: request && { agent: request.agent, text: request.text },
    note: control.noteOn(tab),
  };
}

/** Whether the person's mouse and keys may reach the page. In an agent's tab they must take over first. */
export async function takesPersonInput(tab: Tab): Promise<boolean> {
  return isPersonsOwn(tab) || tab.session.control.admitInput(tab);
}

function isPersonsOwn({ session }: Tab): boolean {
  return session.creator.id === PERSON.id;
}
