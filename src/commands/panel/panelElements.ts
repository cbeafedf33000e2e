import { aside } from '../../browser/live/aside';
import { TillerError } from '../../protocol/errors';
import { PANEL_INPUTS, type PanelResult } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { DONE, LOOKING } from './panelCommand';

const loadPicking = (): Promise<typeof import('../inspect/element/picking')> => import('../inspect/element/picking');

export const panelPointAt = defineCommand({
  ...LOOKING,
  name: 'panel_point_at',
  title: 'Point at an Element',
  description: 'The element at a point of the live picture, or one step from another. The page gets no event.',
  input: PANEL_INPUTS.panel_point_at,
  async run(call, { at, ...address }) {
    const { pointAt } = await loadPicking();
    const element = await call.onTab(address, ({ tab }) => aside(tab, (turn) => pointAt(turn, call.host, at)));
    return { ...DONE, data: { element } satisfies PanelResult<'panel_point_at'> };
  },
});

export const panelElement = defineCommand({
  ...LOOKING,
  name: 'panel_element',
  title: 'Describe an Element',
  description: "An element's ref, source, styles and picture, for the person to pass on.",
  input: PANEL_INPUTS.panel_element,
  async run(call, { key, ...address }) {
    const { briefOn } = await loadPicking();
    const brief = await call.onTab(address, ({ tab }) => aside(tab, (turn) => briefOn(turn, call.host, key)));
    if (!brief) throw new TillerError('stale_ref', 'The element has gone, or the page is busy. Pick it again.');
    return { ...DONE, data: { brief } satisfies PanelResult<'panel_element'> };
  },
});
