import { DocumentGone } from '../../browser/pageDocument';
import { webDriverError, type SessionEndpoint } from '../../protocol/webdriver';
import type { Call } from '../command';
import { performActions, releaseActions } from './actionEndpoints';
import { addCookie, deleteCookies, getCookies, getNamedCookie } from './cookieEndpoints';
import type { Request, TabRequest } from './driver';
import { activeElement, computed, findElement, findElements, shadowRoot } from './elementEndpoints';
import { ask, elementOf } from './inFrame';
import { elementClear, elementClick, elementSendKeys } from './interactionEndpoints';
import { go, navigateTo } from './navigationEndpoints';
import { browserLog, printPage, screenshot } from './outputEndpoints';
import { alertText, closeAlert, handlePrompt, sendAlertText } from './promptEndpoints';
import { elementProperty, executeScript } from './scriptEndpoints';
import { deleteSession, newSession, requireDriver, setTimeouts } from './sessionEndpoints';
import { uploadFile } from './uploadEndpoints';
import { untilArrived } from './waiting';
import * as windows from './windowEndpoints';

const MAX_TRIES = 3;

type Handler = (request: Request) => unknown;
type TabHandler = (request: TabRequest) => unknown;

interface Input extends Pick<Request, 'params' | 'body'> {
  action: SessionEndpoint | 'newSession';
  driver: string;
}

/** In the window's turn, with whatever page it shows. */
function inTurn(handle: TabHandler): Handler {
  return (request) => {
    const { session, tab } = request.driver;
    return request.call.onTab({ session: session.id, tab: tab.id }, async (turn) => await handle({ ...request, turn }));
  };
}

/** Only on a page that the rules allow. */
function onOpenPage(handle: TabHandler): Handler {
  return inTurn((request) => {
    const { tab, guard } = request.turn;
    tab.session.rules.checkPageOf(tab);
    guard?.requireOpenTab();
    return handle(request);
  });
}

/** With no prompt in the way, and once a page that is on its way has come. */
function onPage(handle: TabHandler): Handler {
  return onOpenPage(async (request) => {
    for (let tries = 1; ; tries++) {
      await handlePrompt(request);
      await untilArrived(request);
      // That page may have opened one of its own.
      await handlePrompt(request);
      try {
        return await handle(request);
      } catch (error) {
        // The page went on to another as it was read.
        if (!(error instanceof DocumentGone) || request.turn.inputsSent > 0 || tries === MAX_TRIES) throw error;
      }
    }
  });
}

function leaving(handle: TabHandler): Handler {
  return inTurn((request) => handlePrompt(request).then(() => handle(request)));
}

function ofElement(name: string): Handler {
  return onPage((request) => ask(request, name, elementOf(request), request.params.name));
}

const HANDLERS: Record<SessionEndpoint, Handler> = {
  deleteSession,
  getTimeouts: ({ driver }) => driver.timeouts,
  setTimeouts,

  navigateTo: leaving(navigateTo),
  back: leaving((request) => go(request, 'back')),
  forward: leaving((request) => go(request, 'forward')),
  refresh: leaving((request) => go(request, 'reload')),
  getCurrentUrl: onPage(({ turn }) => turn.tab.url),
  getTitle: onPage((request) => ask({ ...request, driver: { ...request.driver, frame: undefined } }, 'title')),
  getPageSource: onPage((request) => ask(request, 'source')),

  getWindowHandle: windows.windowHandle,
  getWindowHandles: windows.windowHandles,
  closeWindow: windows.closeWindow,
  switchToWindow: windows.switchToWindow,
  newWindow: windows.newWindow,
  switchToFrame: onPage(windows.switchToFrame),
  switchToParentFrame: onPage(windows.switchToParentFrame),
  getWindowRect: onPage(windows.windowRect),
  setWindowRect: onPage(windows.setWindowRect),
  maximizeWindow: onPage((request) => windows.resize(request, windows.WHOLE_SCREEN)),
  fullscreenWindow: onPage((request) => windows.resize(request, windows.WHOLE_SCREEN)),
  minimizeWindow() {
    throw webDriverError('unsupported operation', "Tiller's windows cannot be minimised.");
  },

  getActiveElement: onPage(activeElement),
  getShadowRoot: onPage(shadowRoot),
  findElement: onPage(findElement),
  findElementFromElement: onPage(findElement),
  findElementFromShadowRoot: onPage(findElement),
  findElements: onPage(findElements),
  findElementsFromElement: onPage(findElements),
  findElementsFromShadowRoot: onPage(findElements),

  isElementSelected: ofElement('isSelected'),
  isElementEnabled: ofElement('isEnabled'),
  isElementDisplayed: ofElement('isDisplayed'),
  getElementAttribute: ofElement('attribute'),
  getElementCssValue: ofElement('cssValue'),
  getElementText: ofElement('visibleText'),
  getElementTagName: ofElement('tagName'),
  getElementRect: ofElement('rect'),
  getElementProperty: onPage(elementProperty),
  getComputedRole: onPage((request) => computed(request, 'role')),
  getComputedLabel: onPage((request) => computed(request, 'name')),

  elementClick: onPage(elementClick),
  elementClear: onPage(elementClear),
  elementSendKeys: onPage(elementSendKeys),
  performActions: onPage(performActions),
  releaseActions: onPage(releaseActions),
  uploadFile,

  executeScript: onPage((request) => executeScript(request, false)),
  executeAsyncScript: onPage((request) => executeScript(request, true)),

  getAllCookies: onPage(getCookies),
  getNamedCookie: onPage(getNamedCookie),
  addCookie: onPage(addCookie),
  deleteCookie: onPage(deleteCookies),
  deleteAllCookies: onPage(deleteCookies),

  acceptAlert: onOpenPage((request) => closeAlert(request, true)),
  dismissAlert: inTurn((request) => closeAlert(request, false)),
  getAlertText: onOpenPage(alertText),
  sendAlertText: onOpenPage(sendAlertText),

  takeScreenshot: onPage(screenshot),
  takeElementScreenshot: onPage(screenshot),
  printPage: onPage(printPage),
  getLogTypes: () => ['browser'],
  getLog: onOpenPage(browserLog),
};

export async function runEndpoint(call: Call, { action, driver: id, params, body }: Input): Promise<unknown> {
  if (action === 'newSession') return newSession(call, id, body);
  const driver = requireDriver(call, id);
  const release = driver.session.hold();
  try {
    return await HANDLERS[action]({ call, driver, params, body });
  } finally {
    release();
  }
}
