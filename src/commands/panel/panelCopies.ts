import { takeScreenshot } from '../../browser/capture/screenshot';
import { Extractor } from '../../browser/extract/extractor';
import { PANEL_INPUTS, type PanelResult } from '../../protocol/uiCommands';
import { defineCommand } from '../command';
import { extract } from '../extract/extractionReply';
import { DONE, LOOKING } from './panelCommand';

// These build no agent's reply, which would take the tab's notices and push an agent's cursor out of its kept texts.

export const panelScreenshot = defineCommand({
  ...LOOKING,
  name: 'panel_screenshot',
  title: 'Screenshot',
  description: "A PNG of a tab's viewport, for the person.",
  input: PANEL_INPUTS.panel_screenshot,
  async run(call, address) {
    const extractor = new Extractor(call.host.assetsDir);
    const { base64 } = await call.onTab(address, (turn) =>
      takeScreenshot(turn, extractor, {
        subject: 'viewport',
        format: 'png',
        hasMarks: false,
        isForFile: true,
        isExact: true,
      }),
    );
    return { ...DONE, data: { base64 } satisfies PanelResult<'panel_screenshot'> };
  },
});

export const panelMarkdown = defineCommand({
  ...LOOKING,
  name: 'panel_markdown',
  title: 'Page as Markdown',
  description: "A tab's main content, whole, for the person.",
  // An extraction keeps its state in the page between its steps, so two of them must not overlap.
  passesQueue: false,
  input: PANEL_INPUTS.panel_markdown,
  async run(call, address) {
    const { extraction } = await call.onTab(address, (turn) =>
      extract({ ...call, turn }, { format: 'markdown' }, async (reader) => ({
        text: (await reader.markdown('main')).markdown,
      })),
    );
    return { ...DONE, data: { markdown: extraction.text } satisfies PanelResult<'panel_markdown'> };
  },
});
