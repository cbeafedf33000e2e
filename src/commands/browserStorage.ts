import * as z from 'zod';
import { awaitHandBack } from '../browser/control/untilControl';
import { Errands } from '../browser/errands';
import { WebStorage } from '../browser/storage/webStorage';
import { requireStorage } from '../browser/storage/withinReach';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { defineTabCommand } from './command';
import { storageOutput } from './outputs/stateOutputs';
import { refuseUnused } from './refuseUnused';
import { continuedReply, paging } from './replies/pageReply';
import { cookieAttributes, getEntries, KINDS, removeEntries, setEntry } from './storage/entries';
import { exportState, importState } from './storage/transferState';

const MAX_VALUE_LENGTH = 10_000_000;

const INPUTS_OF_ACTION = {
  get: ['kind', 'name', 'url'],
  set: ['kind', 'name', 'value', 'url', 'cookie'],
  delete: ['kind', 'name', 'url'],
  clear: ['kind', 'url'],
  export: ['path'],
  import: ['path', 'value'],
};

export const browserStorage = defineTabCommand({
  name: 'browser_storage',
  title: 'Cookies and storage',
  description:
    "Cookies and web storage of the page's site, or url (*: all). export, import: Playwright storageState file.",
  effect: 'consequential',
  input: {
    action: z.enum(['get', 'set', 'delete', 'clear', 'export', 'import']),
    kind: z.enum(KINDS).optional(),
    name: z.string().max(MAX_VALUE_LENGTH).optional(),
    value: z.string().max(MAX_VALUE_LENGTH).optional(),
    cookie: cookieAttributes.optional(),
    url: z.string().trim().optional(),
    path: z.string().optional(),
    ...paging,
  },
  output: storageOutput,
  scope: ({ action }) => (action === 'export' ? 'storage' : 'act'),
  async run(call, input) {
    const { turn } = call;
    const { action, maxChars, cursor } = input;
    requireStorage(turn.tab.session);
    const mayExport = call.access.has(call.caller, 'storage');
    // The text behind a cursor is masked already, unless it is an export's.
    if (cursor !== undefined) return continuedReply(turn.tab, cursor, { maxChars, isExact: mayExport });
    refuseUnused(input, action, INPUTS_OF_ACTION[action], Object.values(INPUTS_OF_ACTION).flat());
    if (action === 'delete' && input.name === undefined) {
      throw new TillerError('invalid_input', 'delete needs a name. To remove everything, use clear.');
    }
    // Cookies and storage are the whole session's, and a person may be logging in with them.
    await awaitHandBack(turn.tab.session, turn.signal);
    if (action !== 'get' && action !== 'export') recordOf(turn.tab.session).noteUnrecorded('browser_storage');
    const storage = new WebStorage(turn, await Errands.load(call.host));
    if (action === 'export') return exportState(call, storage, input);
    if (action === 'import') return importState(call, storage, input);
    if (action === 'get') return getEntries(turn, storage, input, mayExport);
    if (action === 'set') return setEntry(turn, storage, input);
    return removeEntries(turn, storage, input);
  },
});
