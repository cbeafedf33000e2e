import { auditList, auditVerify } from './audit/auditCommands';
import { browserAct } from './browserAct';
import { browserCapture } from './browserCapture';
import { browserChallenge } from './browserChallenge';
import { browserCrawl } from './browserCrawl';
import { browserEmulate } from './browserEmulate';
import { browserEvaluate } from './browserEvaluate';
import { browserExecute } from './browserExecute';
import { browserExtract } from './browserExtract';
import { browserFetch } from './browserFetch';
import { browserInspect } from './browserInspect';
import { browserNavigate } from './browserNavigate';
import { browserPage } from './browserPage';
import { browserPageTools } from './browserPageTools';
import { browserResearch } from './browserResearch';
import { browserSearch } from './browserSearch';
import { browserSession } from './browserSession';
import { browserSnapshot } from './browserSnapshot';
import { browserStorage } from './browserStorage';
import { browserTrace } from './browserTrace';
import type { Command } from './command';
import { PANEL_COMMANDS } from './panel/panelCommands';
import { proxyCommand } from './proxy/proxyCommand';
import { QUICK_COMMANDS } from './quick/quickCommands';
import { whoami } from './quick/whoami';
import { resumeAgents, stopAgents } from './stop/stopCommands';
import { webdriverCommand } from './webdriver/webdriverCommand';

/** Every command. MCP tools, REST routes and the reference are derived from this list. */
export const COMMANDS: readonly Command[] = [
  // Seeing and acting
  browserNavigate,
  browserSnapshot,
  browserAct,
  browserExtract,
  browserCapture,
  // The web as evidence
  browserSearch,
  browserResearch,
  // Looking inside
  browserInspect,
  browserEvaluate,
  browserExecute,
  browserFetch,
  browserPageTools,
  // State
  browserStorage,
  browserEmulate,
  // Tabs and sessions
  browserPage,
  browserSession,
  // Whole sites
  browserCrawl,
  // The run so far
  browserTrace,
  // Asking the person
  browserChallenge,
  // One page in a throw-away session, for scripts
  ...QUICK_COMMANDS,
  whoami,
  // For clients of other protocols
  proxyCommand,
  webdriverCommand,
  // Oversight
  stopAgents,
  resumeAgents,
  auditList,
  auditVerify,
  // A person's, through the live view
  ...PANEL_COMMANDS,
];
