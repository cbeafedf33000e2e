import type { ActionName } from '../commandIds';
import type { Action } from './action';
import { attach, detach } from './attachActions';
import { connectAgent } from './connectAgent';
import { handBack, takeOver } from './controlActions';
import { copyConsentCode } from './copyConsentCode';
import { crawlSite } from './crawlSite';
import { debugPage } from './debugPage';
import { installBrowser } from './installBrowser';
import { openBrowser } from './openBrowser';
import { openDashboard } from './openDashboard';
import { openAsMarkdown, screenshot } from './pageCopies';
import { pickElement } from './pickElement';
import { deleteProfile, newSessionWithProfile, openProfile } from './profileActions';
import { reviewSites } from './reviewSites';
import { exportRun, replayOnSave, saveRunAsTest, showReplayReport, stopReplayOnSave } from './runActions';
import { doctor } from './runDoctor';
import { addSecret, listSecrets, removeSecret } from './secretActions';
import { closeSession, copyCdpUrl, newSession } from './sessionActions';
import { closeTab, newTab, showTab } from './tabActions';

export const ACTIONS: Record<ActionName, Action> = {
  openBrowser,
  connectAgent,
  newSession,
  newSessionWithProfile,
  closeSession,
  attach,
  detach,
  copyCdpUrl,
  newTab,
  showTab,
  closeTab,
  takeOver,
  handBack,
  screenshot,
  openAsMarkdown,
  crawlSite,
  debugPage,
  saveRunAsTest,
  exportRun,
  replayOnSave,
  stopReplayOnSave,
  showReplayReport,
  pickElement,
  openProfile,
  deleteProfile,
  addSecret,
  listSecrets,
  removeSecret,
  reviewSites,
  openDashboard,
  copyConsentCode,
  doctor,
  installBrowser,
};
