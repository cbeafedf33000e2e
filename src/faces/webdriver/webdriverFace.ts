import { WEBDRIVER_PATH } from '../../protocol/webdriver';
import type { Backend } from '../backend';
import type { Exchange, Face, Route } from '../http/face';
import type { Tokens } from '../http/tokens';

export function webdriverFace(backend: Backend, tokens: Tokens): Face {
  const handle = async (exchange: Exchange): Promise<void> =>
    (await import('./serveWebDriver')).serveWebDriver(backend, tokens, exchange);
  // It checks the token itself, since its clients send Basic credentials and read errors of another form.
  const routeOf = (method: Route['method']): Route => ({ method, path: `${WEBDRIVER_PATH}/*`, isPublic: true, handle });
  return { routes: [routeOf('GET'), routeOf('POST'), routeOf('DELETE')] };
}
