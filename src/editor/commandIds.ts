/** The commands whose code loads when the first of them is run. Each of these has its title in package.json. */
export const ACTION_IDS = {
  openBrowser: 'tiller.openBrowser',
  connectAgent: 'tiller.connectAgent',
  newSession: 'tiller.newSession',
  newSessionWithProfile: 'tiller.newSessionWithProfile',
  closeSession: 'tiller.closeSession',
  copyCdpUrl: 'tiller.copyCdpUrl',
  newTab: 'tiller.newTab',
  showTab: 'tiller.showTab',
  closeTab: 'tiller.closeTab',
  takeOver: 'tiller.takeOver',
  handBack: 'tiller.handBack',
  screenshot: 'tiller.screenshot',
  openAsMarkdown: 'tiller.openAsMarkdown',
  crawlSite: 'tiller.crawlSite',
  debugPage: 'tiller.debugPage',
  saveRunAsTest: 'tiller.saveRunAsTest',
  exportRun: 'tiller.exportRun',
  replayOnSave: 'tiller.replayOnSave',
  stopReplayOnSave: 'tiller.stopReplayOnSave',
  showReplayReport: 'tiller.showReplayReport',
  pickElement: 'tiller.pickElement',
  openProfile: 'tiller.openProfile',
  deleteProfile: 'tiller.deleteProfile',
  addSecret: 'tiller.addSecret',
  listSecrets: 'tiller.listSecrets',
  removeSecret: 'tiller.removeSecret',
  openDashboard: 'tiller.openDashboard',
  doctor: 'tiller.doctor',
  installBrowser: 'tiller.installBrowser',
} as const;

export type ActionName = keyof typeof ACTION_IDS;

export const COMMAND_IDS = {
  ...ACTION_IDS,
  showBrowser: 'tiller.showBrowser',
  restart: 'tiller.restart',
  forgetAllowedServers: 'tiller.forgetAllowedServers',
  showLog: 'tiller.showLog',
  openSettings: 'tiller.openSettings',
  openWalkthrough: 'tiller.openWalkthrough',
} as const;
