import { TillerError } from '../../protocol/errors';
import { PANEL_INPUTS, type PanelResult } from '../../protocol/uiCommands';
import { deleteProfile } from '../../store/profiles';
import { defineCommand, type Reply } from '../command';
import { BY_A_PERSON, DONE, LOOKING } from './panelCommand';

export const panelOpenSession = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_open_session',
  title: 'New Session',
  description: "Starts a browser with one blank tab, and makes it the person's own session.",
  input: PANEL_INPUTS.panel_open_session,
  async run({ sessions, caller, signal }, { profile }) {
    const session = await sessions.open(caller, { profile });
    try {
      const tab = await session.defaultTab(caller);
      // A launch cannot be stopped half way, so one that was given up is undone here.
      signal.throwIfAborted();
      sessions.select(caller, session);
      const data = { session: session.id, tab: tab.id } satisfies PanelResult<'panel_open_session'>;
      return { ...DONE, data };
    } catch (error) {
      await session.close();
      throw error;
    }
  },
});

export const panelCloseSession = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_close_session',
  title: 'Close Session',
  description: "Closes a session. Its agent's next reply says that the person did.",
  input: PANEL_INPUTS.panel_close_session,
  async run({ sessions, caller }, { session }) {
    await sessions.get(caller, session).close('person');
    return DONE;
  },
});

export const panelCdpUrl = defineCommand({
  ...LOOKING,
  name: 'panel_cdp_url',
  title: 'CDP URL',
  description: "A session's address for Playwright or Puppeteer, with a token good for that session alone.",
  input: PANEL_INPUTS.panel_cdp_url,
  async run(call, { session }) {
    return addressReply(await call.cdpUrl(call.sessions.get(call.caller, session).id));
  },
});

export const panelDebugUrl = defineCommand({
  ...LOOKING,
  isListed: true,
  name: 'panel_debug_url',
  title: 'Debug This Page',
  description: "One tab's address for the person's own debugger. It goes on working while they hold the tab.",
  input: PANEL_INPUTS.panel_debug_url,
  async run(call, address) {
    const session = call.sessions.get(call.caller, address.session);
    return addressReply(await call.cdpUrl(session.id, session.tab(address.tab)));
  },
});

function addressReply(cdpUrl: string | undefined): Reply {
  if (!cdpUrl) throw new TillerError('unsupported', 'This runtime listens on no port. Use tiller serve.');
  return { ...DONE, data: { cdpUrl } satisfies PanelResult<'panel_cdp_url'> };
}

export const panelDeleteProfile = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_delete_profile',
  title: 'Delete Profile',
  description: 'Deletes a profile with its logins, unless a session is using it.',
  effect: 'consequential',
  input: PANEL_INPUTS.panel_delete_profile,
  async run({ options }, { profile }) {
    await deleteProfile(options.dataDir, profile);
    return DONE;
  },
});
