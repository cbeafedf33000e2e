import { aside } from '../../browser/live/aside';
import { pictureBoxOf } from '../../browser/live/pictureBox';
import { targetOfRef } from '../../browser/target';
import { PANEL_INPUTS, type PanelResult } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { DONE, LOOKING } from './panelCommand';

export const panelLocate = defineCommand({
  ...LOOKING,
  name: 'panel_locate',
  title: 'Locate Element',
  description: "Says where a ref's element or a snapshot's line is in the live picture. It scrolls nothing.",
  input: PANEL_INPUTS.panel_locate,
  async run(call, { spot, ...address }) {
    const box = await call.onTab(address, ({ tab }) =>
      aside(tab, (turn) => pictureBoxOf(turn, typeof spot === 'string' ? targetOfRef(tab, spot) : spot)),
    );
    return { ...DONE, data: { box } satisfies PanelResult<'panel_locate'> };
  },
});
