import type { Sessions } from '../../browser/sessions';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';

export const panelAttach = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_attach',
  title: 'Attach to My Browser',
  description: "Connects to the person's own browser. Sessions that start from now on are in it.",
  input: PANEL_INPUTS.panel_attach,
  async run({ sessions }, { address }) {
    await detach(sessions);
    await sessions.sources.attached.attachTo(address);
    return DONE;
  },
});

export const panelDetach = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_detach',
  title: 'Detach from My Browser',
  description: "Ends the sessions in the person's own browser, and leaves it with their tabs as they are.",
  input: PANEL_INPUTS.panel_detach,
  async run({ sessions }) {
    await detach(sessions);
    return DONE;
  },
});

async function detach(sessions: Sessions): Promise<void> {
  await Promise.all(sessions.all.filter(({ source }) => source === 'attached').map((each) => each.close('person')));
  sessions.sources.attached.detach();
}
