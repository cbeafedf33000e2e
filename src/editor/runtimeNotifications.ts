import { COMMAND_IDS } from './commandIds';
import { notify, OPEN_SETTINGS, remediesForBrowser, type Button } from './notify';
import type { WindowRuntime } from './windowRuntime';

const TRY_AGAIN: Button = { title: 'Try Again', command: COMMAND_IDS.restart };
const RESTART: Button = { title: 'Restart Tiller', command: COMMAND_IDS.restart };
const SHOW_BROWSER: Button = { title: 'Show Browser', command: COMMAND_IDS.showBrowser };
const RUN_DOCTOR: Button = { title: 'Run Doctor', command: COMMAND_IDS.doctor };

/** Tells the person when the runtime needs them. */
export function showRuntimeNotifications(runtime: WindowRuntime): void {
  runtime.onStateChange.on((state) => {
    if (state.phase === 'failed') {
      notify('error', `Tiller could not start. ${state.reason}`, [OPEN_SETTINGS, TRY_AGAIN]);
    } else if (state.phase === 'ready' && state.isStale) {
      const message = "Tiller's settings have changed. They apply after a restart, which closes its browsers.";
      notify('information', message, [RESTART]);
    }
  });
  // An agent is told too, but only the person can install a browser or change a setting.
  runtime.onStart.on(({ sessions, options }) => {
    sessions.guard.onWarning.on((message) => notify('warning', message, [SHOW_BROWSER]));
    sessions.onBrowserFailure.on(({ code, message }) => {
      if (code === 'session_gone') notify('warning', message, [RUN_DOCTOR]);
      else if (code === 'browser_not_found') notify('error', message, remediesForBrowser(options.executablePath));
      else notify('error', message, [OPEN_SETTINGS, RUN_DOCTOR]);
    });
  });
}
