import { answerChooser } from '../../browser/live/fileChooser';
import { handOn } from '../../browser/live/hand';
import { dropAt } from '../../browser/live/personDrag';
import { ignoreDialogOpen } from '../../browser/turn';
import { TillerError } from '../../protocol/errors';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { personStepsIn } from '../../recording/personSteps';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';
import { requireHold } from './watchOnly';

const COPY_OPERATION = 1;

export const panelPick = defineCommand({
  ...BY_A_PERSON,
  name: 'panel_pick',
  title: 'Answer Picker',
  description: 'Sets the list, date or colour whose picker the person opened.',
  input: PANEL_INPUTS.panel_pick,
  async run(call, { value, ...address }) {
    await call.onTab(address, async (turn) => {
      await requireHold(turn.tab);
      const { picker } = handOn(turn.tab);
      if (!picker || picker.document.isGone) {
        throw new TillerError('not_found', 'The page has moved on, so nothing was set. Choose again.');
      }
      // The page gets no key for this, so nothing else would know a date of birth as the person's.
      if (picker.kind === 'value') turn.tab.session.control.typed.record(value, [value]);
      await personStepsIn(turn.tab).picks(picker.kind, value);
      await turn.act(() => picker.document.call('answerPicker', value));
    });
    return DONE;
  },
});

export const panelFilePart = defineCommand({
  ...BY_A_PERSON,
  name: 'panel_file_part',
  title: 'Send Part of a File',
  description: "Takes the next bytes of one of the person's own files.",
  input: PANEL_INPUTS.panel_file_part,
  async run({ sessions, caller }, { session, tab, base64, ...part }) {
    const receiver = sessions.get(caller, session).tab(tab);
    await requireHold(receiver);
    await handOn(receiver).files.add({ ...part, bytes: Buffer.from(base64, 'base64') });
    return DONE;
  },
});

export const panelGiveFiles = defineCommand({
  ...BY_A_PERSON,
  name: 'panel_give_files',
  title: 'Give Files',
  description: "Answers the page's file chooser with the files that were sent, or drops them at a point.",
  input: PANEL_INPUTS.panel_give_files,
  async run(call, { batch, totalBytes, dropAt: point, ...address }) {
    await call
      .onTab(address, async (turn) => {
        await requireHold(turn.tab);
        const files = handOn(turn.tab).files.take(batch, totalBytes);
        await personStepsIn(turn.tab).gaveFiles(point);
        if (!point) return answerChooser(turn, files);
        return dropAt(turn, point, { items: [], files, dragOperationsMask: COPY_OPERATION });
      })
      .catch(ignoreDialogOpen);
    return DONE;
  },
});
