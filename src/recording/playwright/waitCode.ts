import { HIDDEN } from '../../policy/withoutSecrets';
import { isVolatile } from '../../protocol/volatileText';
import type { RunRequest, RunStep } from '../../store/runFormat';
import { placePattern } from '../placePattern';
import { isLoad } from '../playable';
import { isServerFault } from './faultCode';
import { patternLiteral, stringLiteral } from './literals';
import type { Scene } from './variables';

const MAY_WRITE = /^(click|dblclick|press|check|uncheck|select|drag|upload|dialog)$/;

/** An event has to be listened for before its step, and is looked at after it. */
export interface Wait {
  before: string[];
  after: string[];
}

export function popupWait(popup: string, isUsed: boolean, { page }: Scene): Wait {
  return {
    before: [`const ${popup}Opened = ${page}.context().waitForEvent('page');`],
    after: [isUsed ? `const ${popup} = await ${popup}Opened;` : `await ${popup}Opened;`],
  };
}

export function downloadWait(file: string, { page, variable }: Scene): Wait {
  const name = variable('download');
  const isSteady = !isVolatile(file) && !file.includes(HIDDEN);
  return {
    before: [`const ${name} = ${page}.waitForEvent('download');`],
    after: [isSteady ? `expect((await ${name}).suggestedFilename()).toBe(${stringLiteral(file)});` : `await ${name};`],
  };
}

export function responseWait(group: RunStep[], baseUrl: string, { page, variable }: Scene): Wait | undefined {
  const request = awaitedRequest(group, baseUrl);
  if (!request) return undefined;
  const name = variable('response');
  const path = patternLiteral(placePattern(request.url.slice(baseUrl.length)));
  const matcher = isServerFault(request) ? 'toBeLessThan(500)' : `toBe(${request.status})`;
  return {
    before: [
      `const ${name} = ${page}.waitForResponse(`,
      `  (answer) => answer.request().method() === ${stringLiteral(request.method)} && ${path}.test(answer.url()),`,
      ');',
    ],
    after: [`expect((await ${name}).status()).${matcher};`],
  };
}

/** One that the app's server failed at, or one that changed something there of which the page shows nothing. */
function awaitedRequest(group: RunStep[], baseUrl: string): RunRequest | undefined {
  const requests = group.flatMap((step) => step.requests ?? []).filter(({ url }) => url.startsWith(`${baseUrl}/`));
  const failed = requests.find(isServerFault);
  if (failed && !group.some(isLoad)) return failed;
  const isSeen = group.some(({ checks, url, exceptions }) => checks ?? url ?? exceptions);
  if (isSeen || !group.every(({ action }) => MAY_WRITE.test(action))) return undefined;
  return requests.find(({ method, status }) => method !== 'GET' && status > 0);
}
