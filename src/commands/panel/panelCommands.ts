import type { Command } from '../command';
import { panelApproval } from './panelApproval';
import { panelAttach, panelDetach } from './panelAttach';
import { panelControl } from './panelControl';
import { panelMarkdown, panelScreenshot } from './panelCopies';
import { panelFilePart, panelGiveFiles, panelPick } from './panelAnswers';
import { panelDevice } from './panelDevice';
import { panelElement, panelPointAt } from './panelElements';
import { panelDialog, panelInput } from './panelInput';
import { panelLocate } from './panelLocate';
import { panelHistory, panelNavigate } from './panelNavigation';
import { panelReplay } from './panelReplay';
import { panelServer } from './panelServer';
import { panelCdpUrl, panelCloseSession, panelDebugUrl, panelDeleteProfile, panelOpenSession } from './panelSessions';
import { panelCloseTab, panelOpenTab } from './panelTabs';
import { panelCurl, panelHar, panelMessage, panelRequest } from './views/panelLogs';
import { panelSnapshot } from './views/panelSnapshot';

export const PANEL_COMMANDS: readonly Command[] = [
  panelOpenSession,
  panelCloseSession,
  panelAttach,
  panelDetach,
  panelCdpUrl,
  panelDebugUrl,
  panelDeleteProfile,
  panelScreenshot,
  panelMarkdown,
  panelSnapshot,
  panelRequest,
  panelCurl,
  panelHar,
  panelMessage,
  panelOpenTab,
  panelCloseTab,
  panelNavigate,
  panelHistory,
  panelLocate,
  panelPointAt,
  panelElement,
  panelDevice,
  panelPick,
  panelFilePart,
  panelGiveFiles,
  panelInput,
  panelDialog,
  panelControl,
  panelApproval,
  panelServer,
  panelReplay,
];
