import { isVolatile } from '../../protocol/volatileText';
import type { RunRequest, RunStep, RunText } from '../../store/runFormat';
import { describeRequest, describeStatus, describeStep, quote } from '../describeStep';
import { placePattern } from '../placePattern';
import { shownText } from '../playable';
import { actionCode } from './actionCode';
import { checkCode, expectationCode, urlCode } from './assertionCode';
import { emulationCode } from './emulationCode';
import { comment, locatorCode, patternLiteral, stringLiteral, textCode } from './literals';

const HISTORY_METHODS: Record<string, string | undefined> = { back: 'goBack', forward: 'goForward', reload: 'reload' };

export interface Setting {
  baseUrl: string | undefined;
  fixedOptions: string[];
  viewport: string | undefined;
}

/** Writes the body of one test, a paragraph for each thing that is done and checked. */
export class TestWriter {
  readonly #setting: Setting;
  readonly #pages = new Map<string, string>();
  readonly #frames = new Map<string, string>();
  readonly #names = new Map<string, number>();
  readonly #lines: string[] = [];
  #lastAssertions: string[] = [];

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  write(steps: RunStep[]): string[] {
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      if (!step || step.action === 'open') continue;
      // Playwright answers a dialog in a listener, which has to be there before the step that opens it.
      const dialogs: RunStep[] = [];
      while (steps[index + 1]?.action === 'dialog') dialogs.push(...steps.slice(++index, index + 1));
      this.#writeStep(step, dialogs, steps.slice(index + 1));
    }
    return this.#lines.at(-1) === '' ? this.#lines.slice(0, -1) : this.#lines;
  }

  #writeStep(step: RunStep, dialogs: RunStep[], later: RunStep[]): void {
    const page = this.#pageOf(step.tab);
    const group = [step, ...dialogs];
    const waits = this.#waitsFor(group, page, later);
    const action = this.#actionOf(step, page, later[0], group);
    const faults = group.flatMap(faultsOf);
    // What a broken page showed is not what it should show.
    const assertions = faults.length > 0 ? [] : group.flatMap((member) => this.#assertionsOf(member, page));
    const after = [...waits.after, ...new Set(assertions.filter((line) => !this.#lastAssertions.includes(line)))];
    this.#lastAssertions = assertions;
    const lines = [
      ...faults,
      ...group.flatMap(refusalsOf),
      ...dialogCode(dialogs, page),
      ...waits.before,
      ...action,
      ...after,
    ];
    this.#lines.push(...this.#withFrameVariables(lines, group, page), ...(after.length > 0 ? [''] : []));
  }

  /** The way into a frame is written once. */
  #withFrameVariables(lines: string[], group: RunStep[], page: string): string[] {
    const locators = group.flatMap(({ target, to, checks = [] }) => [
      target,
      to,
      ...checks.map((check) => check.target),
    ]);
    const ways = locators.map((locator = []) => locator.slice(0, locator.findLastIndex(({ frame }) => frame) + 1));
    const codes = new Set(ways.filter((way) => way.length > 0).map((way) => locatorCode(page, way)));
    let shortened = lines;
    for (const code of [...codes].sort((a, b) => b.length - a.length)) {
      if (!shortened.some((line) => line.includes(code))) continue;
      const name = this.#frames.get(code) ?? this.#variable('frame');
      if (!this.#frames.has(code)) this.#lines.push(`const ${name} = ${code};`);
      this.#frames.set(code, name);
      shortened = shortened.map((line) => line.replaceAll(code, name));
    }
    return shortened;
  }

  #actionOf(step: RunStep, page: string, next: RunStep | undefined, group: RunStep[]): string[] {
    const { action, value = '', settings = {} } = step;
    if (step.unreachable) {
      return [
        `test.fixme(true, ${stringLiteral(`No locator reaches the target of this step: ${describeStep(step)}`)});`,
      ];
    }
    const history = HISTORY_METHODS[action];
    if (history) return [`await ${page}.${history}();`];
    switch (action) {
      case 'navigate': {
        const address = textCode(this.#relative(value), (code) => `encodeURIComponent(${code})`);
        // Playwright takes a navigation that ends in a download for a failure.
        return [
          step.download
            ? `await ${page}.evaluate((url) => location.assign(url), ${textCode(value)});`
            : `await ${page}.goto(${address});`,
        ];
      }
      case 'close':
        return [`await ${page}.close();`];
      case 'emulate':
        return emulationCode(settings, page, this.#setting.fixedOptions, this.#setting.viewport);
      case 'wait':
      case 'assert':
        return expectationCode(step, page);
      case 'dialog':
        return dialogCode([step], page);
      case 'scroll':
        // Playwright scrolls to each target by itself.
        if (!step.checks && !step.requests) return [];
        break;
      case 'check':
      case 'uncheck': {
        // These two fail if the box does not end up so, as when its row leaves the list.
        const mayNotStay = step.outcome !== 'ok' || group.length > 1 || step.checks?.some(({ is }) => is === 'hidden');
        if (mayNotStay && !step.checks?.some((check) => isOwnState(check, step))) {
          return actionCode({ ...step, action: 'click' }, { page, next, variable: (name) => this.#variable(name) });
        }
        break;
      }
      default:
    }
    return actionCode(step, { page, next, variable: (name) => this.#variable(name) });
  }

  /** What has to be listened for before the step, and looked at after it. */
  #waitsFor(group: RunStep[], page: string, later: RunStep[]): { before: string[]; after: string[] } {
    const before: string[] = [];
    const after: string[] = [];
    const download = group.find((step) => step.download)?.download;
    const opens = group.find((step) => step.opens)?.opens;
    const isUsed = [...group, ...later].some(
      ({ tab, checks }) => tab === opens || checks?.some((check) => check.tab === opens),
    );
    if (opens && (isUsed || !download)) {
      const popup = this.#variable('popup');
      before.push(`const ${popup}Opened = ${page}.context().waitForEvent('page');`);
      after.push(isUsed ? `const ${popup} = await ${popup}Opened;` : `await ${popup}Opened;`);
      this.#pages.set(opens, popup);
    }
    if (download) {
      const name = this.#variable('download');
      before.push(`const ${name} = ${page}.waitForEvent('download');`);
      const isSteady = !isVolatile(download) && !download.includes('•');
      after.push(
        isSteady ? `expect((await ${name}).suggestedFilename()).toBe(${stringLiteral(download)});` : `await ${name};`,
      );
    }
    const write = this.#unseenWrite(group);
    if (write) {
      const name = this.#variable('response');
      const path = patternLiteral(placePattern(write.url.slice(this.#setting.baseUrl?.length)));
      before.push(
        `const ${name} = ${page}.waitForResponse(`,
        `  (answer) => answer.request().method() === ${stringLiteral(write.method)} && ${path}.test(answer.url()),`,
        ');',
      );
      const status = `(await ${name}).status()`;
      after.push(
        isServerFault(write) ? `expect(${status}).toBeLessThan(500);` : `expect(${status}).toBe(${write.status});`,
      );
    }
    return { before, after };
  }

  /** A request that changed something on the app's server, where the page shows nothing of it to wait for. */
  #unseenWrite(group: RunStep[]): RunRequest | undefined {
    const { baseUrl } = this.#setting;
    const requests = group
      .flatMap((step) => step.requests ?? [])
      .filter(({ url }) => baseUrl && url.startsWith(`${baseUrl}/`));
    const isActive = group.every(({ action }) =>
      /^(click|dblclick|press|check|uncheck|select|drag|upload|dialog)$/.test(action),
    );
    if (!isActive) return undefined;
    const isSeen = group.some(({ checks, url, exceptions }) => checks ?? url ?? exceptions);
    return (
      requests.find(isServerFault) ??
      (isSeen ? undefined : requests.find(({ method, status }) => method !== 'GET' && status > 0))
    );
  }

  #assertionsOf(step: RunStep, page: string): string[] {
    const { action, url, value = '', checks = [] } = step;
    const isAsAsked =
      action === 'navigate' && url !== undefined && new RegExp(`^${placePattern(url)}`).test(shownText(value));
    const arrival =
      url === undefined || isAsAsked || !url.startsWith('http') ? [] : [urlCode(url, page, this.#setting.baseUrl)];
    const shown = checks.flatMap((check) => {
      const checked = check.tab ? this.#pages.get(check.tab) : page;
      return checked && !isOwnState(check, step) ? [checkCode(check, checked, step)] : [];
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

  #pageOf(tab: string): string {
    const known = this.#pages.get(tab);
    if (known) return known;
    const page = this.#variable('page');
    if (page !== 'page') this.#lines.push(`const ${page} = await page.context().newPage();`);
    this.#pages.set(tab, page);
    return page;
  }

  #variable(name: string): string {
    const count = (this.#names.get(name) ?? 0) + 1;
    this.#names.set(name, count);
    return count === 1 ? name : `${name}${count}`;
  }
}

export function isServerFault({ status }: RunRequest): boolean {
  return status >= 500;
}

/** `check` and `uncheck` assert this by themselves. */
function isOwnState(check: NonNullable<RunStep['checks']>[number], { action, target }: RunStep): boolean {
  return check.is === `${action}ed` && JSON.stringify(check.target) === JSON.stringify(target);
}

function faultsOf({ action, exceptions = [], requests = [] }: RunStep): string[] {
  if (/^(navigate|reload|back|forward)$/.test(action)) return [];
  return [
    ...exceptions.map((text) => comment(`When this was recorded, the page threw ${quote(text)}.`)),
    ...requests.filter(isServerFault).map((request) => {
      return comment(`When this was recorded, ${describeRequest(request)} answered ${describeStatus(request.status)}.`);
    }),
  ];
}

/** A refusal may be what the run set out to see, so it is left to the reader whether the assertions are right. */
function refusalsOf({ requests = [] }: RunStep): string[] {
  const refused = requests.filter(({ method, status }) => method !== 'GET' && status >= 400 && status < 500);
  return refused.map((request) =>
    comment(`This expects ${describeRequest(request)} to answer ${request.status}, as it did when recorded.`),
  );
}

function dialogCode([dialog, ...later]: RunStep[], page: string): string[] {
  if (!dialog) return [];
  const text = dialog.promptText === undefined ? '' : textCode(dialog.promptText);
  const answer = dialog.value === 'accept' ? `dialog.accept(${text})` : 'dialog.dismiss()';
  if (later.length === 0) return [`${page}.once('dialog', (dialog) => ${answer});`];
  const inner = [...dialogCode(later, page), `await ${answer};`];
  return [`${page}.once('dialog', async (dialog) => {`, ...inner.map((line) => `  ${line}`), '});'];
}
