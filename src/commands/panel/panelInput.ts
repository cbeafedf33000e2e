import { takesPersonInput } from '../../browser/control/controlView';
import { playInput } from '../../browser/live/playInput';
import { ignoreDialogOpen } from '../../browser/turn';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { hasCode } from '../../protocol/errors';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { personStepsIn } from '../../recording/personSteps';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';
import { refuseIfWatching } from './watchOnly';

export const panelInput = defineCommand({
  ...BY_A_PERSON,
  name: 'panel_input',
  title: 'Mouse and Keyboard',
  description:
    "Sends the person's mouse and keyboard to a page. A page that they only watch, or that a dialog or a debugger holds, takes none.",
  input: PANEL_INPUTS.panel_input,
  async run(call, { events, ...address }) {
    await call
      .onTab(address, async (turn) => {
        if (!(await takesPersonInput(turn.tab))) return;
        for (const event of events) {
          await personStepsIn(turn.tab).before(event);
          await playInput(turn, [event]);
        }
      })
      .catch((error: unknown) => (hasCode(error, 'paused') ? undefined : ignoreDialogOpen(error)));
    return DONE;
  },
});

export const panelDialog = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_dialog',
  title: 'Answer Dialog',
  description: "Answers a page's alert, confirm or prompt, if it is still open.",
  input: PANEL_INPUTS.panel_dialog,
  async run(call, { accept, promptText, ...address }) {
    await call.onTab(address, ({ tab }) => {
      refuseIfWatching(tab);
      const isTyped = accept && tab.dialog?.type === 'prompt' && promptText !== tab.dialog.defaultPrompt;
      if (isTyped && promptText) tab.session.control.typed.record(promptText, [promptText]);
      if (tab.dialog) personStepsIn(tab).answered(accept, promptText, isTyped);
      return tab.cdp.send('Page.handleJavaScriptDialog', { accept, promptText }).catch(ignoreCdpError);
    });
    return DONE;
  },
});
