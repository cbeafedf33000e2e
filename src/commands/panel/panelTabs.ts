import { PANEL_INPUTS, type PanelResult } from '../../protocol/uiCommands';
import { recordClosing, recordOpening } from '../../recording/tabSteps';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';

export const panelOpenTab = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_open_tab',
  title: 'New Tab',
  description: "Opens a blank tab, by default in the person's own session. No agent's default tab changes.",
  input: PANEL_INPUTS.panel_open_tab,
  async run({ sessions, caller }, input) {
    const session = await sessions.resolve(caller, input.session);
    const tab = await session.openTab();
    recordOpening(tab, 'person');
    const data = { session: session.id, tab: tab.id } satisfies PanelResult<'panel_open_tab'>;
    return { ...DONE, data };
  },
});

export const panelCloseTab = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_close_tab',
  title: 'Close Tab',
  description: "Closes a tab, and its agent is told. The person's own session ends with its last tab.",
  input: PANEL_INPUTS.panel_close_tab,
  async run({ sessions, caller }, input) {
    const session = sessions.get(caller, input.session);
    const tab = session.tab(input.tab);
    // The person's own session ends with its last tab, which is no step of the run.
    if (session.tabs.length > 1) await recordClosing(tab, 'person');
    session.lostTabs.addClosedByPerson(tab);
    await tab.close();
    if (session.creator.id === caller.id && session.tabs.length === 0) await session.close();
    return DONE;
  },
});
