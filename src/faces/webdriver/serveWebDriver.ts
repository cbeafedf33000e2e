import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { ERROR_STATUS, TillerError, toTillerError, type ErrorCode } from '../../protocol/errors';
import {
  SESSION_ENDPOINTS,
  WEBDRIVER_ERRORS,
  WEBDRIVER_PATH,
  webDriverError,
  type WebDriverErrorName,
} from '../../protocol/webdriver';
import type { Backend } from '../backend';
import type { Exchange } from '../http/face';
import { readJson, sendJson } from '../http/json';
import { matchPath } from '../http/router';
import { tokenIn, type Tokens } from '../http/tokens';

/** Room for a zipped file of 25 MiB. */
const MAX_UPLOAD_BODY_BYTES = 36 * 1024 * 1024;

const ENDPOINTS = [
  { action: 'newSession', method: 'POST', path: '/session' },
  ...Object.entries(SESSION_ENDPOINTS).flatMap(([action, route]) => {
    const [method = '', path = ''] = route.split(' ');
    // Older clients leave out Selenium's prefix.
    return [...new Set([path, path.replace(/^\/se\//, '/')])].map((each) => ({
      action,
      method,
      path: `/session/:driver${each}`,
    }));
  }),
];

const NEAREST: Partial<Record<ErrorCode, WebDriverErrorName>> = {
  invalid_input: 'invalid argument',
  too_large: 'invalid argument',
  stale_ref: 'stale element reference',
  not_visible: 'element not interactable',
  dialog_open: 'unexpected alert open',
  session_gone: 'invalid session id',
  tab_gone: 'no such window',
  timeout: 'timeout',
  unsupported: 'unsupported operation',
};

export async function serveWebDriver(backend: Backend, tokens: Tokens, exchange: Exchange): Promise<void> {
  const { request, response, url, signal } = exchange;
  const path = url.pathname.slice(WEBDRIVER_PATH.length);
  try {
    const identity = tokens.identify(tokenIn(request.headers.authorization) ?? '');
    if (!identity) {
      throw new TillerError('unauthorized', 'Give a token as the password: http://tiller:TOKEN@host/wd/hub.');
    }
    if (path === '/status') {
      const ready = backend.killSwitch.state === undefined;
      sendJson(response, 200, { value: { ready, message: ready ? 'Tiller is ready.' : 'Agents are stopped.' } });
      return;
    }
    const {
      action,
      params: { driver = randomBytes(16).toString('hex'), ...params },
    } = endpointOf(request.method, path);
    const body = await readJson(request, action === 'uploadFile' ? MAX_UPLOAD_BODY_BYTES : undefined);
    const caller = { ...identity, id: `webdriver:${driver}`, name: `WebDriver (${identity.tokenName})` };
    const { data = {} } = await backend.pipeline.run(caller, 'webdriver', { action, driver, params, body }, { signal });
    sendJson(response, 200, { value: data.base64 ?? data.value });
  } catch (error) {
    refuse(response, toTillerError(error), path === '/session');
  }
}

function endpointOf(
  method: string | undefined,
  path: string,
): { action: string; params: Partial<Record<string, string>> } {
  const matches = ENDPOINTS.flatMap((endpoint) => {
    const params = matchPath(endpoint.path, path);
    return params ? [{ ...endpoint, params }] : [];
  });
  const match = matches.find((endpoint) => endpoint.method === method);
  if (match) return match;
  throw webDriverError(
    matches.length > 0 ? 'unknown method' : 'unknown command',
    `${method ?? ''} ${path.slice(0, 200)}`,
  );
}

function refuse(response: ServerResponse, { code, message }: TillerError, isNewSession: boolean): void {
  const lead = message.slice(0, message.indexOf(':'));
  // The lead has just been found among the names.
  const named = Object.hasOwn(WEBDRIVER_ERRORS, lead) ? (lead as WebDriverErrorName) : undefined;
  const fallback =
    isNewSession && code !== 'invalid_input' ? 'session not created' : (NEAREST[code] ?? 'unknown error');
  const error = named ?? fallback;
  const text = /^unexpected alert open: \{Alert text : (.*)\}$/s.exec(message)?.[1];
  const value = {
    error,
    message: named ? message : `${code}: ${message}`,
    stacktrace: '',
    data: text === undefined ? undefined : { text },
  };
  if (code === 'unauthorized') response.setHeader('www-authenticate', 'Basic realm="Tiller"');
  sendJson(response, code === 'unauthorized' ? ERROR_STATUS[code] : WEBDRIVER_ERRORS[error][0], { value });
}
