import { notePassword } from '../../browser/actions/filledPasswords';
import type { Permissions } from '../../browser/actions/step';
import { navigate } from '../../browser/navigate';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { tabWithDialog, type Turn } from '../../browser/turn';
import { hasCode, TillerError, toTillerError } from '../../protocol/errors';
import { shapeOf } from '../../protocol/volatileText';
import type { Run, RunSettings, RunStep } from '../../store/runFormat';
import { describeBrokenCheck, describeStep, quote } from '../describeStep';
import type { Entry } from '../entry';
import { Placeholders } from '../placeholders';
import { isAtPlace } from '../placePattern';
import { filledIn, playableSteps, type SecretValues } from '../playable';
import { recordOf, type SessionRecord } from '../sessionRecord';
import { toRun } from '../toRun';
import { compareEffects, type Change } from './compareEffects';
import { brokenChecks } from './findOnPage';
import { playAction, POLL_MS } from './playAction';

const PATIENCE_MS = 5000;
/** Once the page has gone another way, little more is likely to come. */
const SHORT_PATIENCE_MS = 1000;
/** These say that the replay could not be made, and nothing about the page. */
const NOT_THE_PAGES = [
  'approval_required',
  'approval_denied',
  'approval_void',
  'blocked_by_policy',
  'cancelled',
  'session_gone',
  'held_by_person',
  'internal',
];

/** What a replay needs from the layer above: turns, and the decisions of policy. */
export interface Stage {
  session: Session;
  permissions: Permissions;
  onTab<Result>(tab: Tab, work: (turn: Turn) => Promise<Result>): Promise<Result>;
  emulate(turn: Turn, settings: RunSettings): Promise<unknown>;
  onStep(index: number, count: number, step: RunStep): void;
}

export interface Difference extends Change {
  step: number;
  /** The step, in words. */
  what: string;
}

export interface ReplayReport {
  steps: number;
  /** How many were done. It stops at one that cannot be. */
  played: number;
  differences: Difference[];
}

/** Does a run again in a fresh session, and finds where the page now answers differently. */
export class Replayer {
  readonly #stage: Stage;
  readonly #run: Run;
  readonly #secrets: SecretValues;
  readonly #record: SessionRecord;
  readonly #masks: Placeholders;
  /** By their names in the run. */
  readonly #tabs = new Map<string, Tab>();
  #patienceMs = PATIENCE_MS;

  constructor(stage: Stage, run: Run, secrets: SecretValues) {
    this.#stage = stage;
    this.#run = run;
    this.#secrets = secrets;
    this.#record = recordOf(stage.session);
    this.#record.isReplay = true;
    for (const [label, value] of secrets) {
      notePassword(stage.session, value);
      this.#record.keepSecret({ label, value, isPersons: true });
    }
    this.#masks = new Placeholders(this.#record.secrets, this.#record.session.redactor);
  }

  async replay(): Promise<ReplayReport> {
    const steps = playableSteps(this.#run);
    const done: { step: (typeof steps)[number]; entry: Entry; changes: Change[] }[] = [];
    for (const [index, step] of steps.entries()) {
      this.#stage.onStep(index, steps.length, step);
      const tab = await this.#tabNamed(step.tab);
      const entry = this.#record.begin(tab, { action: step.action });
      const changes = await this.#play(tab, step, entry);
      this.#record.end(tab, entry);
      done.push({ step, entry, changes });
      if (changes.some(({ kind }) => kind === 'failed')) break;
      if (changes.length > 0) this.#patienceMs = SHORT_PATIENCE_MS;
    }

    const replayed = new Map(toRun(this.#record).run.steps.map((step) => [step.number, step]));
    const pairs = done.map(({ step, entry, changes }) => ({
      recorded: step,
      replayed: replayed.get(entry.id) ?? step,
      changes,
    }));
    const differences = pairs.flatMap((pair) => {
      const { recorded, changes } = pair;
      const hasFailed = changes.some(({ kind }) => kind === 'failed');
      // What was not done has mended nothing.
      const effects = compareEffects(pair, pairs).filter(({ kind }) => !hasFailed || kind === 'fault');
      const all = hasFailed ? [...changes, ...effects] : [...effects, ...changes];
      return all.map((change) => ({ step: recorded.number, what: describeStep(recorded), ...change }));
    });
    const hasStopped = differences.some(({ kind }) => kind === 'failed');
    return { steps: steps.length, played: done.length - Number(hasStopped), differences };
  }

  async #tabNamed(name: string): Promise<Tab> {
    const known = this.#tabs.get(name);
    if (known) return known;
    const { session } = this.#stage;
    const tab = await session.openTab();
    this.#tabs.set(name, tab);
    const { viewport } = this.#run;
    if (viewport && viewport !== session.options.viewport) {
      await this.#stage.onTab(tab, (turn) => this.#stage.emulate(turn, { viewport }));
    }
    return tab;
  }

  async #play(tab: Tab, step: RunStep, entry: Entry): Promise<Change[]> {
    try {
      const changes = await this.#do(tab, step);
      return [...changes, ...(await this.#awaitOutcome(tab, step, entry))];
    } catch (thrown) {
      const { code, message } = toTillerError(thrown);
      if (NOT_THE_PAGES.includes(code)) {
        throw new TillerError(code, this.#masks.hide(`Step ${step.number}: ${message}`));
      }
      return [{ kind: 'failed', text: `${code}: ${this.#masks.hide(withoutAdvice(message))}` }];
    }
  }

  async #do(tab: Tab, step: RunStep): Promise<Change[]> {
    const stage = this.#stage;
    const { action, value = '', settings = {} } = step;
    if (action === 'open') return [];
    if (action === 'close') return tab.close().then(() => []);
    const means = { secrets: this.#secrets, permissions: stage.permissions, patienceMs: this.#patienceMs };
    const work = async (turn: Turn): Promise<unknown> => {
      if (action === 'emulate') return stage.emulate(turn, settings);
      if (action === 'back' || action === 'forward' || action === 'reload') return navigate(turn, action);
      if (action !== 'navigate') return playAction(turn, { ...step, action }, means);
      return navigate(turn, await stage.permissions.admitUrl(filledIn(value, this.#secrets, encodeURIComponent)));
    };
    try {
      await stage.onTab(tab, work);
    } catch (error) {
      const isSameFailure = step.outcome !== 'ok' && hasCode(error, step.outcome);
      const closedItself = hasCode(error, 'tab_gone') && !tab.hasCrashed && tab.opener !== undefined;
      if (isSameFailure || closedItself) return [];
      throw error;
    }
    return step.outcome === 'ok' ? [] : [{ kind: 'mended', text: `it failed with ${step.outcome}, and now works` }];
  }

  /** Waits for all that the step led to in the run, and returns what has not come. */
  async #awaitOutcome(tab: Tab, step: RunStep, entry: Entry): Promise<Change[]> {
    const deadline = Date.now() + this.#patienceMs;
    // A fault that has been mended never comes, so it is not waited for long.
    const faultsDeadline = Date.now() + SHORT_PATIENCE_MS;
    const { exceptions = [], requests = [] } = step;
    const writes = requests.filter(({ method }) => method !== 'GET').length;
    for (;;) {
      const missing = await this.#missing(tab, step, entry);
      const awaitsEffects =
        entry.exceptions.length < exceptions.length ||
        entry.requests.filter(({ method }) => method !== 'GET').length < writes;
      const isOver = missing.length > 0 ? Date.now() >= deadline : !awaitsEffects || Date.now() >= faultsDeadline;
      if (isOver) return missing;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async #missing(tab: Tab, step: RunStep, entry: Entry): Promise<Change[]> {
    const { url, opens, download, checks = [] } = step;
    const missing: Change[] = [];
    if (opens && !this.#tabs.has(opens)) {
      const known = new Set(this.#tabs.values());
      const opened = this.#stage.session.tabs.find((other) => !known.has(other));
      if (opened) this.#tabs.set(opens, opened);
      // A link with a target opens a tab only to hold a download.
      else if (!entry.opens && !download) return [{ kind: 'failed', text: 'it opened no tab' }];
    }
    const withoutLogin = tab.url.replace(/\/\/[^/]*@/, '//');
    if (url !== undefined && !tab.signal.aborted && !isAtPlace(withoutLogin, url)) {
      // What follows might type a secret into another site.
      const kind = URL.parse(url)?.origin === URL.parse(tab.url)?.origin ? 'changed' : 'failed';
      missing.push({ kind, text: `it led to ${this.#masks.place(tab.url)}, not ${url}` });
    }
    if (download !== undefined && shapeOf(this.#masks.hide(entry.download ?? '')) !== shapeOf(download)) {
      missing.push({ kind: 'changed', text: `it did not download ${quote(download)}` });
    }
    for (const name of new Set(checks.map((check) => check.tab ?? step.tab))) {
      const checked = this.#tabs.get(name);
      // A page that a dialog holds cannot be asked.
      if (!checked || checked.signal.aborted || tabWithDialog(checked)) continue;
      const own = checks.filter((check) => (check.tab ?? step.tab) === name);
      const broken = await this.#stage.onTab(checked, (turn) => brokenChecks(turn, own, this.#secrets));
      missing.push(...broken.map((check): Change => ({ kind: 'changed', text: describeBrokenCheck(check) })));
    }
    return missing;
  }
}

/** An error's later sentences tell an agent what to do next, which is no use here. */
function withoutAdvice(message: string): string {
  return message.replace(/(?<=\.) (Take a|Wait again|Deal with|Do what|Open or hover|For a dialog|Answer it)[^]*$/, '');
}
