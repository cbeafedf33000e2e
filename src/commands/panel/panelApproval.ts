import { ANSWER_TITLES } from '../../protocol/approvals';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';

export const panelApproval = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_approval',
  title: 'Answer a Request',
  actionTitles: ANSWER_TITLES,
  description: "Answers a card on which an agent's step waits.",
  input: PANEL_INPUTS.panel_approval,
  run({ approvals }, { card, action }) {
    approvals.answer(card, action, 'view');
    return Promise.resolve(DONE);
  },
});
