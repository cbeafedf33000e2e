import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { amountsIn, consequenceOf, onlyDeleting, type InputKind } from '../../policy/consequences';
import { kindOfWords } from '../../policy/consequenceWords';
import { bareUrl } from '../../policy/withoutSecrets';
import type { Consequence } from '../../protocol/approvals';
import { hasCode } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { stampOf } from '../../store/fileStamp';
import type { Chord } from '../actions/keys';
import type { Step } from '../actions/step';
import type { Tab } from '../tab';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { IntentFinder, type Reached } from './intentFinder';
import { hostOf } from './siteAccess';
import type { Proposal, SiteGuard } from './siteGuard';

const LOOKING: ReadonlySet<Step['action']> = new Set(['hover', 'scroll', 'wait', 'assert']);
/** On a site that is only to be read, these are judged by what they reach: a link, or a dialog that asks nothing. */
const MAY_NAVIGATE: ReadonlySet<Step['action']> = new Set(['click', 'dialog']);
const PAGE_CHANGES = ['stale_ref', 'covered', 'disabled', 'not_visible', 'not_found', 'dialog_open'];

type Find = () => Promise<Reached | undefined>;

const guards = new WeakMap<Turn, StepGuard>();

/** Called as each step begins. Where every site in the tab is `full`, the step goes unguarded and costs nothing more. */
export function guardStep(turn: Turn, action: Step['action']): void {
  const { guard, tab } = turn;
  guards.delete(turn);
  if (!guard || LOOKING.has(action)) return;
  guard.refresh();
  if (!MAY_NAVIGATE.has(action)) guard.access.requireAct(tab.sites.top);
  const isFree = tab.sites.all.every((host) => guard.access.to(host).level === 'full');
  if (!isFree || action === 'dialog') guards.set(turn, new StepGuard(turn, guard, action));
}

export function stepGuardOf(turn: Turn): StepGuard | undefined {
  return guards.get(turn);
}

/** Sees each input of one step before it is sent, and holds back what needs the person's yes. */
class StepGuard {
  readonly #turn: Turn;
  readonly #guard: SiteGuard;
  readonly #action: Step['action'];
  readonly #finder: IntentFinder;

  constructor(turn: Turn, guard: SiteGuard, action: Step['action']) {
    this.#turn = turn;
    this.#guard = guard;
    this.#action = action;
    this.#finder = new IntentFinder(turn, guard);
  }

  /** The step has found an element to work on. */
  found({ document }: Target): void {
    if (!MAY_NAVIGATE.has(this.#action)) {
      this.#guard.access.requireAct(...this.#turn.tab.sites.around(document.frameId));
    }
  }

  /** `reach` brings the target into view. It is done again after a card, since the person may have scrolled. */
  async beforePress(target: Target, reach: () => Promise<Point>): Promise<Point> {
    let point = { x: 0, y: 0 };
    await this.#check('click', this.#pressWord, async () => {
      point = await reach();
      return this.#finder.underTarget(target);
    });
    return point;
  }

  beforePressAt(point: Point): Promise<void> {
    return this.#check('click', this.#pressWord, () => this.#finder.atPoint(point));
  }

  beforeDrop(destination: Target | Point): Promise<void> {
    return this.#check('drop', 'Drag something onto', () =>
      'document' in destination ? this.#finder.ofElement(destination) : this.#finder.atPoint(destination),
    );
  }

  async beforeKey(chord: Chord): Promise<void> {
    const { key, modifiers } = chord;
    const words = `Press ${[...modifiers, key].map((each) => (each.key === ' ' ? 'Space' : each.key)).join('+')}`;
    const input = inputOf(chord);
    if (input) return this.#check(input, `${words} on`, () => this.#finder.atFocus());
    if (modifiers.some((modifier) => modifier.key === 'Alt')) {
      return this.#check('click', `${words} for`, () => this.#finder.atAccessKey(key.key));
    }
    return this.beforeText();
  }

  /** Text and keys go to the frame that has the focus. */
  async beforeText(): Promise<void> {
    const { tab } = this.#turn;
    if (!tab.sites.all.some((host) => 'refusal' in this.#guard.access.to(host))) return;
    const { document } = await this.#finder.atFocus();
    this.#guard.access.requireAct(...tab.sites.around(document.frameId));
  }

  async beforeChoice(list: Target, option: string): Promise<void> {
    if (!onlyDeleting([option])) return;
    const find = (): Promise<Reached> => this.#finder.ofElement(list);
    await this.#propose('delete', `Choose ${JSON.stringify(option)} in`, await find(), find);
  }

  async beforeUpload(target: Target, files: string[]): Promise<void> {
    const stamps = (): string[] => files.map(stampOf);
    const before = stamps();
    const find: Find = async () => (isDeepStrictEqual(stamps(), before) ? this.#finder.ofElement(target) : undefined);
    const values = files.map((file) => ({ name: 'File', value: `${file} (${statSync(file).size} bytes)` }));
    await this.#propose('upload', 'Upload through', await this.#finder.ofElement(target), find, values);
  }

  /** A page asks for a confirmation because something follows from it, whatever its words are. */
  async beforeAccepting(holder: Tab, promptText: string | undefined): Promise<void> {
    const { dialog } = holder;
    if (dialog?.type !== 'confirm' && dialog?.type !== 'prompt') return;
    const hosts = [hostOf(dialog.url) ?? holder.sites.top, holder.sites.top];
    this.#guard.access.requireAct(...hosts);
    if (this.#guard.access.to(hosts[0]).level === 'full') return;
    const consequence = kindOfWords(dialog.message) ?? (dialog.type === 'confirm' ? 'confirm' : undefined);
    if (!consequence) return;
    const answer = dialog.type === 'prompt' ? [{ name: dialog.message, value: promptText ?? '' }] : [];
    const step = `Accept the dialog ${JSON.stringify(dialog.message)}`;
    const isUnchanged = (): Promise<boolean> => Promise.resolve(holder.dialog === dialog);
    await this.#guard.allow({ hosts, consequence, step, values: answer, isUnchanged });
  }

  get #pressWord(): string {
    return this.#action === 'drag' ? 'Drag' : this.#action === 'dblclick' ? 'Double-click' : 'Click';
  }

  async #check(input: InputKind, words: string, find: Find): Promise<void> {
    const reached = await find();
    const consequence = reached && consequenceOf(input, reached.intent);
    const isNavigation = this.#action === 'click' && reached?.intent.onlyNavigates && !consequence;
    if (!isNavigation) this.#guard.access.requireAct(...this.#turn.tab.sites.around(reached?.document.frameId));
    // The card for the files has covered the button that asks for them.
    if (!consequence || (consequence === 'upload' && this.#action === 'upload')) return;
    await this.#propose(consequence, words, reached, find);
  }

  async #propose(
    consequence: Consequence,
    words: string,
    { document, intent }: Reached,
    find: Find,
    leading: Proposal['values'] = [],
  ): Promise<void> {
    const { role, name, row, form } = intent;
    const texts = await this.#finder.textsAround(document);
    const looksTheSame = async (): Promise<boolean> => {
      const now = await find();
      if (now?.document !== document || !isDeepStrictEqual(now.intent, intent)) return false;
      return isDeepStrictEqual(await this.#finder.textsAround(document), texts);
    };
    const isUnchanged = async (): Promise<boolean> => (await looksTheSame().catch(ignorePageChange)) === true;
    const place = row ? [{ name: 'In the row', value: row, isContext: true }] : [];
    const amounts = consequence === 'pay' ? amountsIn(texts.join('\n')).join(', ') : '';
    const prices = amounts ? [{ name: 'Amounts shown', value: amounts, isContext: true }] : [];
    const goesTo = form.submission?.action ? [{ name: 'Goes to', value: bareUrl(form.submission.action) }] : [];
    await this.#guard.allow({
      hosts: this.#turn.tab.sites.around(document.frameId),
      consequence,
      step: `${words} ${name ? `${role} ${JSON.stringify(name)}` : role}`,
      values: [
        ...leading,
        ...place,
        ...prices,
        ...form.values.filter(isShown),
        ...goesTo,
        ...form.values.filter(isHidden),
      ],
      isUnchanged,
    });
  }
}

const isHidden = (field: { isHidden: boolean }): boolean => field.isHidden;
const isShown = (field: { isHidden: boolean }): boolean => !field.isHidden;

function inputOf({ key: { key }, modifiers }: Chord): InputKind | undefined {
  if (key === 'Enter') return modifiers.some((modifier) => modifier.key !== 'Shift') ? 'send' : 'enter';
  if (key === 'Delete' || key === 'Backspace') return 'erase';
  return key === ' ' ? 'space' : undefined;
}

function ignorePageChange(error: unknown): undefined {
  if (!hasCode(error, ...PAGE_CHANGES)) throw error;
  return undefined;
}
