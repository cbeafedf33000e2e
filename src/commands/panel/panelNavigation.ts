import { openAddress, travel } from '../../browser/live/personNavigation';
import { refusalShownBy } from '../../browser/pageRequest';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { personStepsIn } from '../../recording/personSteps';
import { admitUrl } from '../admit';
import { defineCommand } from '../command';
import { BY_A_PERSON, DONE } from './panelCommand';
import { refuseIfWatching } from './watchOnly';

export const panelNavigate = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_navigate',
  title: 'Open Address',
  description: 'Opens an address that the person typed, under the same network rules as an agent.',
  input: PANEL_INPUTS.panel_navigate,
  async run(call, { url: typed, session, tab }) {
    const url = await admitUrl(call, typed);
    await call.onTab({ session, tab }, (turn) => {
      refuseIfWatching(turn.tab);
      return personStepsIn(turn.tab).navigate(url, () => openAddress(turn, url));
    });
    return DONE;
  },
});

export const panelHistory = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  name: 'panel_history',
  title: 'Back, Forward, Reload or Stop',
  actionTitles: { back: 'Go Back', forward: 'Go Forward', reload: 'Reload', stop: 'Stop Loading' },
  description: "The toolbar's buttons.",
  input: PANEL_INPUTS.panel_history,
  async run(call, { action, ...address }) {
    await call.onTab(address, async (turn) => {
      refuseIfWatching(turn.tab);
      if (action === 'reload' && refusalShownBy(turn.tab)) await admitUrl({ ...call, turn }, turn.tab.url);
      const go = (): Promise<void> => travel(turn, action);
      return action === 'stop' ? go() : personStepsIn(turn.tab).navigate(action, go);
    });
    return DONE;
  },
});
