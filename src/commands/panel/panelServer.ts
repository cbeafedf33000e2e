import { noSuchQuestion } from '../../egress/serverQuestions';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';

export const panelServer = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_server',
  title: 'Allow or Deny a Local Server',
  actionTitles: { allow: 'Allow a Local Server', deny: 'Deny a Local Server' },
  description: "Answers the dashboard's question about a server on this machine.",
  input: PANEL_INPUTS.panel_server,
  run({ serverQuestions }, { url, action }) {
    if (!serverQuestions) throw noSuchQuestion();
    serverQuestions.answer(url, action === 'allow');
    return Promise.resolve(DONE);
  },
});
