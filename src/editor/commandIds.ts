/** Each of these has its title in package.json. */
export const COMMAND_IDS = {
  openBrowser: 'tiller.openBrowser',
  showBrowser: 'tiller.showBrowser',
  restart: 'tiller.restart',
  forgetAllowedServers: 'tiller.forgetAllowedServers',
  showLog: 'tiller.showLog',
} as const;
