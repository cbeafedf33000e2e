import type { PageView } from '../browser/snapshot/readPage';
import type { Tab } from '../browser/tab';
import type { Entry, SeenCheck } from './entry';
import { arrivalCandidates, changeCandidates, changesBetween, tickingShapes, type Candidate } from './pageChanges';
import { isLoad } from './playable';
import type { Questions } from './questions';

const MAX_SHAPES = 1000;
const MAX_SHOWN_CHECKS = 3;

interface Sight {
  view: PageView;
  /** The step that this view was put down to, and the view from before it. */
  step: Entry | undefined;
  before: PageView | undefined;
  entered: ReadonlySet<string>;
}

/** Turns the readings that replies make anyway into checks of what each step changed. */
export class Observer {
  /** The shapes of texts that have changed with no step. */
  readonly ticking = new Set<string>();
  readonly #sights = new WeakMap<Tab, Sight>();
  readonly #questions: Questions;
  readonly #entered = new Set<string>();
  #undisturbed = new WeakSet<Tab>();

  constructor(questions: Questions) {
    this.#questions = questions;
  }

  /** Something that is no step may have changed the pages, so their next change says nothing of clocks. */
  noteDisturbance(): void {
    this.#undisturbed = new WeakSet();
  }

  noteEntered(value: string): void {
    if (this.#entered.size < MAX_SHAPES) this.#entered.add(value);
  }

  /** `step` is the one that changes are put down to, if any still is. */
  see(tab: Tab, view: PageView, step: Entry | undefined): void {
    const last = this.#sights.get(tab);
    const isAgain = last !== undefined && (step === undefined || step === last.step);
    const isUndisturbed = this.#undisturbed.has(tab);
    this.#undisturbed.add(tab);
    if (isAgain && isUndisturbed && last.view.documents[0] === view.documents[0]) {
      const changes = changesBetween(last.view.lines, view.lines);
      if (changes.added.length + changes.removed.length === 0) return;
      if (this.ticking.size < MAX_SHAPES) for (const shape of tickingShapes(changes)) this.ticking.add(shape);
    }
    const sight = isAgain ? { ...last, view } : { view, step, before: last?.view, entered: new Set(this.#entered) };
    this.#entered.clear();
    this.#sights.set(tab, sight);
    if (step) this.#questions.follow(this.#confirm(tab, step, sight));
  }

  /** The check for a text that a step has just expected, from the first document that can give one. */
  async checkOfText(tab: Tab, text: string, is: 'visible' | 'hidden'): Promise<SeenCheck | undefined> {
    const documents = is === 'visible' ? tab.documents.live : [tab.documents.main];
    // Of a text that has gone, it is not known in how many places it was.
    const sought = { text, is, wasElsewhere: is === 'hidden', shape: '' };
    const checks = await Promise.all(documents.map((document) => this.#check(tab, { ...sought, document })));
    return checks.find(Boolean);
  }

  async #confirm(tab: Tab, step: Entry, sight: Sight): Promise<void> {
    const { before, view, entered } = sight;
    const isSamePage = before !== undefined && before.documents[0] === view.documents[0];
    // What an action leads to on a new page, such as a message, is told by how that differs from the old page.
    const isActedOn = before !== undefined && step.tab === tab.id && !isLoad(step);
    const candidates = isSamePage || isActedOn ? changeCandidates(before, view, entered) : arrivalCandidates(view);
    const asked = candidates.filter(({ document }) => !document.isGone).map((candidate) => this.#check(tab, candidate));
    const checks = (await Promise.all(asked)).filter((check) => check !== undefined);
    const shown = checks.filter(({ is }) => is === 'visible');
    const surplus = new Set(shown.slice(MAX_SHOWN_CHECKS));
    // A later look at the same step knows better.
    step.checks = [
      ...step.checks.filter((old) => old.tab !== tab.id),
      ...checks.filter((check) => !surplus.has(check)),
    ];
  }

  async #check(tab: Tab, candidate: Candidate): Promise<SeenCheck | undefined> {
    const { document, shape } = candidate;
    const [frames, check] = await Promise.all([
      this.#questions.framesOf(document),
      'text' in candidate
        ? this.#questions.ask(document, 'checkOfText', candidate.text, candidate.is, candidate.wasElsewhere)
        : this.#questions.ask(document, 'checkOfControl', candidate.id, candidate.is),
    ]);
    return frames && check && { ...check, target: [...frames, ...check.target], tab: tab.id, shape };
  }
}
