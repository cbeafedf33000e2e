import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';

export const panelControl = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_control',
  title: 'Take Over or Hand Back',
  actionTitles: { takeOver: 'Take Over', handBack: 'Hand Back', decline: 'Decline', dismissNote: 'Dismiss Message' },
  description: "Takes a tab from its agent, hands it back, declines the agent's request or dismisses its note.",
  input: PANEL_INPUTS.panel_control,
  async run({ sessions, caller }, input) {
    const session = sessions.get(caller, input.session);
    const tab = session.tab(input.tab);
    const { control } = session;
    if (input.action === 'takeOver') await control.takeOver(tab);
    else if (input.action === 'handBack') await control.handBack(tab, 'done');
    else if (input.action === 'decline') control.closeRequest(tab, 'declined');
    else control.setNote(tab, undefined);
    return DONE;
  },
});
