import type { RunCheck, RunStep, RunText } from '../../store/runFormat';
import { describeStep } from '../describeStep';
import { isAtPlace } from '../placePattern';
import { shownText } from '../playable';
import { actionCode, dialogCode } from './actionCode';
import { checkCode, expectationCode, urlCode } from './assertionCode';
import { emulationCode } from './emulationCode';
import { faultComments, isFaulty, pauseCode } from './faultCode';
import { locatorCode, stringLiteral, textCode } from './literals';
import { Variables, type Scene } from './variables';
import { downloadWait, popupWait, responseWait, type Wait } from './waitCode';

const HISTORY_METHODS: Record<string, string | undefined> = { back: 'goBack', forward: 'goForward', reload: 'reload' };

export interface Setting {
  baseUrl: string | undefined;
  fixedOptions: string[];
  viewport: string | undefined;
}

/** Writes the body of one test, a paragraph for each thing that is done and checked. */
export class TestWriter {
  readonly #setting: Setting;
  readonly #lines: string[] = [];
  readonly #variables = new Variables((line) => this.#lines.push(line));
  #lastAssertions: string[] = [];

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  write(steps: RunStep[]): string[] {
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      if (!step || step.action === 'open') continue;
      // Playwright answers a dialog in a listener, which has to be there before the step that opens it.
      const first = index + 1;
      while (steps[index + 1]?.action === 'dialog') index++;
      const dialogs = steps.slice(first, index + 1);
      this.#writeStep(step, dialogs, steps.slice(index + 1));
    }
    return this.#lines.at(-1) === '' ? this.#lines.slice(0, -1) : this.#lines;
  }

  #writeStep(recorded: RunStep, dialogs: RunStep[], later: RunStep[]): void {
    const step = needsPlainClick(recorded, dialogs) ? { ...recorded, action: 'click' as const } : recorded;
    const scene = this.#variables.sceneOf(step.tab);
    const group = [step, ...dialogs];
    const waits = this.#waitsFor(group, scene, later);
    const action = this.#actionOf(step, scene, later[0]);
    // What a broken page showed is not what it should show.
    const assertions = group.some(isFaulty) ? [] : group.flatMap((member) => this.#assertionsOf(member, scene));
    const after = [
      ...waits.flatMap((wait) => wait.after),
      ...pauseCode(group, scene.page),
      ...new Set(assertions.filter((line) => !this.#lastAssertions.includes(line))),
    ];
    this.#lastAssertions = assertions;
    this.#lines.push(
      ...group.flatMap(faultComments),
      ...dialogCode(dialogs, scene.page),
      ...waits.flatMap((wait) => wait.before),
      ...action,
      ...(after.length > 0 ? [...after, ''] : []),
    );
  }

  #actionOf(step: RunStep, scene: Scene, next: RunStep | undefined): string[] {
    const { page } = scene;
    const { action, settings = {} } = step;
    if (step.unreachable) {
      const reason = `No locator reaches the target of this step: ${describeStep(step)}`;
      return [`test.fixme(true, ${stringLiteral(reason)});`];
    }
    const history = HISTORY_METHODS[action];
    if (history) return [`await ${page}.${history}();`];
    switch (action) {
      case 'navigate':
        return [this.#navigationOf(step, page)];
      case 'close':
        return [`await ${page}.close();`];
      case 'emulate':
        return emulationCode(settings, page, this.#setting.fixedOptions, this.#setting.viewport);
      case 'wait':
      case 'assert':
        return expectationCode(step, scene);
      case 'dialog':
        return dialogCode([step], page);
      case 'scroll':
        // Playwright scrolls to each target by itself.
        return (step.checks ?? step.requests) ? actionCode(step, scene, next) : [];
      default:
        return actionCode(step, scene, next);
    }
  }

  #navigationOf({ value = '', download }: RunStep, page: string): string {
    const addressCode = (address: RunText): string => textCode(address, (code) => `encodeURIComponent(${code})`);
    // Playwright takes a navigation that ends in a download for a failure.
    if (download) return `await ${page}.evaluate((url) => location.assign(url), ${addressCode(value)});`;
    return `await ${page}.goto(${addressCode(this.#relative(value))});`;
  }

  #waitsFor(group: RunStep[], scene: Scene, later: RunStep[]): Wait[] {
    const { baseUrl } = this.#setting;
    const waits: (Wait | undefined)[] = [];
    const download = group.find((step) => step.download)?.download;
    const opens = group.find((step) => step.opens)?.opens;
    const isUsed = [...group, ...later].some(
      ({ tab, checks }) => tab === opens || checks?.some((check) => check.tab === opens),
    );
    if (opens && (isUsed || !download)) {
      const popup = scene.variable('popup');
      this.#variables.pages.set(opens, popup);
      waits.push(popupWait(popup, isUsed, scene));
    }
    if (download) waits.push(downloadWait(download, scene));
    if (baseUrl) waits.push(responseWait(group, baseUrl, scene));
    return waits.filter((wait) => wait !== undefined);
  }

  #assertionsOf(step: RunStep, scene: Scene): string[] {
    const { action, url, value = '', checks = [] } = step;
    const isAsAsked = action === 'navigate' && url !== undefined && isAtPlace(shownText(value), url);
    const arrival = url?.startsWith('http') && !isAsAsked ? [urlCode(url, scene.page, this.#setting.baseUrl)] : [];
    const shown = checks.flatMap((check) => {
      // `check` and `uncheck` assert this by themselves.
      if (isOwnState(check, step)) return [];
      if (!check.tab) return [checkCode(scene.locator(check.target), check, step)];
      const page = this.#variables.pages.get(check.tab);
      return page ? [checkCode(locatorCode(page, check.target), check, step)] : [];
    });
    return [...arrival, ...shown];
  }

  #relative(address: RunText): RunText {
    const { baseUrl } = this.#setting;
    const [first, ...rest] = [address].flat();
    const isOwn = typeof first === 'string' && first.startsWith(`${baseUrl}/`) && !first.startsWith(`${baseUrl}//`);
    if (!isOwn) return address;
    const path = first.slice(baseUrl?.length);
    return rest.length > 0 ? [path, ...rest] : path;
  }
}

/** Playwright's `check` and `uncheck` fail unless the box is there, in its new state, right after the click. */
function needsPlainClick(step: RunStep, dialogs: RunStep[]): boolean {
  const { action, outcome, url, checks = [], requests } = step;
  if (action !== 'check' && action !== 'uncheck') return false;
  const mayBeLate = dialogs.length > 0 || url !== undefined || requests !== undefined;
  const mayHaveGone = checks.some(({ is }) => is === 'hidden') && !checks.some((check) => isOwnState(check, step));
  return outcome !== 'ok' || mayBeLate || mayHaveGone;
}

function isOwnState(check: RunCheck, { action, target }: RunStep): boolean {
  return check.is === `${action}ed` && JSON.stringify(check.target) === JSON.stringify(target);
}
