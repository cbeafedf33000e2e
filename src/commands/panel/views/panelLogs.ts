import type { BoundedLog } from '../../../browser/boundedLog';
import { requestHeadersOf, type RequestEntry } from '../../../browser/inspect/requestEntry';
import type { Turn } from '../../../browser/turn';
import { TillerError } from '../../../protocol/errors';
import { PANEL_INPUTS, type PanelResult } from '../../../protocol/uiCommands';
import { defineCommand } from '../../command';
import { headerList, isWholeBody } from '../../inspect/httpText';
import { DONE, LOOKING } from '../panelCommand';
import { curlCommand } from './curlCommand';
import { messageDetails } from './messageViews';
import { sentBody } from './requestBodies';
import { requestDetails } from './requestViews';
import { writeHar } from './writeHar';

export const panelMessage = defineCommand({
  ...LOOKING,
  name: 'panel_message',
  title: 'Show Console Message',
  description: 'One console message whole, with its stack.',
  input: PANEL_INPUTS.panel_message,
  async run({ sessions, caller }, { session, tab, id }) {
    const shown = sessions.get(caller, session).tab(tab);
    const details = await messageDetails(shown, keptEntry(shown.console.entries, id));
    return { ...DONE, data: { details } satisfies PanelResult<'panel_message'> };
  },
});

export const panelRequest = defineCommand({
  ...LOOKING,
  name: 'panel_request',
  title: 'Show Request',
  description: 'The headers, bodies and timing of one request.',
  input: PANEL_INPUTS.panel_request,
  run: (call, { id, ...address }) =>
    call.onTab(address, async (turn) => {
      const details = await requestDetails(turn, keptEntry(turn.tab.network.requests, id));
      return { ...DONE, data: { details } satisfies PanelResult<'panel_request'> };
    }),
});

export const panelCurl = defineCommand({
  ...LOOKING,
  name: 'panel_curl',
  title: 'Copy as curl',
  description: 'One request as a curl command for a POSIX shell, cookies included.',
  input: PANEL_INPUTS.panel_curl,
  run: (call, { id, ...address }) =>
    call.onTab(address, async (turn) => {
      const entry = keptEntry(turn.tab.network.requests, id);
      const { method, url } = entry;
      if (!/^https?:/.test(url)) throw new TillerError('unsupported', 'Only an HTTP request can be copied as curl.');
      const body = entry.hasBody ? await wholeBody(turn, entry) : undefined;
      const command = curlCommand({ method, url, headers: headerList(requestHeadersOf(entry)), body });
      return { ...DONE, data: { command } satisfies PanelResult<'panel_curl'> };
    }),
});

export const panelHar = defineCommand({
  ...LOOKING,
  isListed: true,
  name: 'panel_har',
  title: 'Export HAR',
  description: "Some of a tab's requests as a HAR 1.2 file.",
  input: PANEL_INPUTS.panel_har,
  async run(call, { session, tab, ...choices }) {
    const har = await call.onTab({ session, tab }, (turn) => writeHar(turn, choices));
    return { ...DONE, data: { har } satisfies PanelResult<'panel_har'> };
  },
});

function keptEntry<Entry extends { id: number }>(log: BoundedLog<Entry>, id: number): Entry {
  const entry = log.get(id);
  if (!entry) throw new TillerError('not_found', 'The log no longer has this entry. Pick a newer one.');
  return entry;
}

/** A command that sent only a part of the body would look right and be wrong. */
async function wholeBody(turn: Turn, entry: RequestEntry): Promise<Buffer> {
  const body = await sentBody(turn, entry);
  if ('content' in body && isWholeBody(entry, body.content)) return Buffer.from(body.content);
  const cause = 'reason' in body ? body.reason : 'The browser does not hand over the files in its body.';
  throw new TillerError(
    'unsupported',
    `This request cannot be copied as curl. ${cause} Its headers are under Headers.`,
  );
}
