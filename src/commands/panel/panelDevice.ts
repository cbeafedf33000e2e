import { findDevice } from '../../browser/emulation/devices';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { personStepsIn } from '../../recording/personSteps';
import { defineCommand } from '../command';
import { parseViewport } from '../emulate/parseSettings';
import { BY_A_PERSON, DONE } from './panelCommand';
import { refuseIfWatching } from './watchOnly';

export const panelDevice = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_device',
  title: 'Change Device Size',
  description: "Sets a tab's device and size, or with neither the default. The agent's next reply says so.",
  input: PANEL_INPUTS.panel_device,
  async run(call, input) {
    const device = input.device === undefined ? undefined : await findDevice(input.device);
    const viewport = input.viewport === undefined ? undefined : parseViewport(input.viewport);
    await call.onTab(input, async (turn) => {
      refuseIfWatching(turn.tab);
      const { emulation, notices } = turn.tab;
      await turn.run(() => emulation.change({ ...emulation.settings, device, viewport }));
      const settings = { device: device?.name ?? '', viewport: input.viewport ?? '' };
      personStepsIn(turn.tab).add({ action: 'emulate', settings });
      if (!notices.has('resized')) notices.add({ kind: 'resized' });
    });
    return DONE;
  },
});
