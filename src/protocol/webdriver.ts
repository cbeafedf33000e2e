import { TillerError, type ErrorCode } from './errors';

export const WEBDRIVER_PATH = '/wd/hub';

const ELEMENT = '/element/:element';

/** Each endpoint's method, and its path below `/session/ID`. */
export const SESSION_ENDPOINTS = {
  deleteSession: 'DELETE ',
  getTimeouts: 'GET /timeouts',
  setTimeouts: 'POST /timeouts',
  navigateTo: 'POST /url',
  getCurrentUrl: 'GET /url',
  back: 'POST /back',
  forward: 'POST /forward',
  refresh: 'POST /refresh',
  getTitle: 'GET /title',
  getWindowHandle: 'GET /window',
  closeWindow: 'DELETE /window',
  switchToWindow: 'POST /window',
  getWindowHandles: 'GET /window/handles',
  newWindow: 'POST /window/new',
  switchToFrame: 'POST /frame',
  switchToParentFrame: 'POST /frame/parent',
  getWindowRect: 'GET /window/rect',
  setWindowRect: 'POST /window/rect',
  maximizeWindow: 'POST /window/maximize',
  fullscreenWindow: 'POST /window/fullscreen',
  minimizeWindow: 'POST /window/minimize',
  getActiveElement: 'GET /element/active',
  getShadowRoot: `GET ${ELEMENT}/shadow`,
  findElement: 'POST /element',
  findElements: 'POST /elements',
  findElementFromElement: `POST ${ELEMENT}/element`,
  findElementsFromElement: `POST ${ELEMENT}/elements`,
  findElementFromShadowRoot: 'POST /shadow/:shadow/element',
  findElementsFromShadowRoot: 'POST /shadow/:shadow/elements',
  isElementSelected: `GET ${ELEMENT}/selected`,
  isElementEnabled: `GET ${ELEMENT}/enabled`,
  isElementDisplayed: `GET ${ELEMENT}/displayed`,
  getElementAttribute: `GET ${ELEMENT}/attribute/:name`,
  getElementProperty: `GET ${ELEMENT}/property/:name`,
  getElementCssValue: `GET ${ELEMENT}/css/:name`,
  getElementText: `GET ${ELEMENT}/text`,
  getElementTagName: `GET ${ELEMENT}/name`,
  getElementRect: `GET ${ELEMENT}/rect`,
  getComputedRole: `GET ${ELEMENT}/computedrole`,
  getComputedLabel: `GET ${ELEMENT}/computedlabel`,
  elementClick: `POST ${ELEMENT}/click`,
  elementClear: `POST ${ELEMENT}/clear`,
  elementSendKeys: `POST ${ELEMENT}/value`,
  getPageSource: 'GET /source',
  executeScript: 'POST /execute/sync',
  executeAsyncScript: 'POST /execute/async',
  getAllCookies: 'GET /cookie',
  getNamedCookie: 'GET /cookie/:name',
  addCookie: 'POST /cookie',
  deleteCookie: 'DELETE /cookie/:name',
  deleteAllCookies: 'DELETE /cookie',
  performActions: 'POST /actions',
  releaseActions: 'DELETE /actions',
  dismissAlert: 'POST /alert/dismiss',
  acceptAlert: 'POST /alert/accept',
  getAlertText: 'GET /alert/text',
  sendAlertText: 'POST /alert/text',
  takeScreenshot: 'GET /screenshot',
  takeElementScreenshot: `GET ${ELEMENT}/screenshot`,
  printPage: 'POST /print',
  // Selenium's own.
  getLogTypes: 'GET /se/log/types',
  getLog: 'POST /se/log',
  uploadFile: 'POST /se/file',
} as const;

export type SessionEndpoint = keyof typeof SESSION_ENDPOINTS;

/** The standard's errors, each with its HTTP status and the nearest of Tiller's codes. */
export const WEBDRIVER_ERRORS = {
  'detached shadow root': [404, 'stale_ref'],
  'element click intercepted': [400, 'covered'],
  'element not interactable': [400, 'not_visible'],
  'invalid argument': [400, 'invalid_input'],
  'invalid cookie domain': [400, 'invalid_input'],
  'invalid element state': [400, 'disabled'],
  'invalid selector': [400, 'invalid_input'],
  'invalid session id': [404, 'session_gone'],
  'javascript error': [500, 'script_error'],
  'move target out of bounds': [500, 'invalid_input'],
  'no such alert': [404, 'not_found'],
  'no such cookie': [404, 'not_found'],
  'no such element': [404, 'not_found'],
  'no such frame': [404, 'not_found'],
  'no such shadow root': [404, 'not_found'],
  'no such window': [404, 'tab_gone'],
  'script timeout': [500, 'timeout'],
  'session not created': [500, 'unsupported'],
  'stale element reference': [404, 'stale_ref'],
  timeout: [500, 'timeout'],
  'unable to set cookie': [500, 'action_failed'],
  'unexpected alert open': [500, 'dialog_open'],
  'unknown command': [404, 'not_found'],
  'unknown error': [500, 'internal'],
  'unknown method': [405, 'method_not_allowed'],
  'unsupported operation': [500, 'unsupported'],
} as const satisfies Record<string, readonly [number, ErrorCode]>;

export type WebDriverErrorName = keyof typeof WEBDRIVER_ERRORS;

/** The name leads the message, since that is what lasts through the pipeline's masking. */
export function webDriverError(name: WebDriverErrorName, message: string): TillerError {
  return new TillerError(WEBDRIVER_ERRORS[name][1], `${name}: ${message}`);
}

/** In JSON to and from a page, `{ [NODE_KEY]: index }` stands for one of the live objects that go beside it. */
export const NODE_KEY = 'tiller-node';

export type DriverReply = { value: unknown } | { failure: { name: WebDriverErrorName; message: string } };
