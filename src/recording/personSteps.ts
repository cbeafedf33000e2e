import { focusedTarget } from '../browser/actions/locate';
import { frameForAgents } from '../browser/approvals/closedContent';
import { aside } from '../browser/live/aside';
import type { HistoryAction } from '../browser/navigate';
import type { Tab } from '../browser/tab';
import type { Target } from '../browser/target';
import type { Turn } from '../browser/turn';
import type { Description } from '../protocol/locator';
import type { Point } from '../protocol/pageApi';
import type { PersonInput } from '../protocol/uiInput';
import { within } from '../protocol/within';
import type { Entry, Intent, Secret } from './entry';
import { recordOf, type SessionRecord } from './sessionRecord';
import { recordNavigation } from './tabSteps';
import { describeSpot, describeTarget, placeAt, type Spot } from './targets';

type InputOf<Kind> = Extract<PersonInput, { kind: Kind }>;

/** A busy page holds the person's input back no longer than this. */
const LOOK_LIMIT_MS = 500;
const PAUSE_MS = 600;
const MIN_DRAG_PX = 10;
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];
const CONTROL_OR_COMMAND = 2 | 4;
const EDITING_KEYS = /^(Backspace|Delete|ArrowLeft|ArrowRight|Home|End)$/;
const SILENT_KEYS = /^(Alt|AltGraph|Control|Meta|Shift|CapsLock|NumLock|Dead|Process|Unidentified)$/;

/** One stretch of typing. */
interface Typing {
  entry: Entry;
  secret: Secret;
  field: Target | undefined;
  keys: string;
}

/** Makes steps of a person's mouse and keys in one tab. */
export class PersonSteps {
  readonly #tab: Tab;
  readonly #record: SessionRecord;
  #press: { entry: Entry; point: Point; spot: Spot | undefined } | undefined;
  #typing: Typing | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#record = recordOf(tab.session);
  }

  /** The page must get the event only afterwards, since it may take the target away. */
  async before(event: PersonInput): Promise<void> {
    if (event.kind === 'mouse' || event.kind === 'touch') await this.#point(event);
    else if (event.kind === 'wheel') this.#scroll(event);
    else if (event.kind === 'key') await this.#key(event);
    else if (event.kind !== 'compose') await this.#type(event.text);
  }

  /** They are about to answer the tab's dialog. */
  answered(accept: boolean, promptText: string | undefined, isTyped: boolean): void {
    const secret = isTyped && promptText ? { label: this.#tab.dialog?.message ?? '', value: promptText } : undefined;
    const isPrompt = accept && this.#tab.dialog?.type === 'prompt';
    this.add(
      { action: 'dialog', value: accept ? 'accept' : 'dismiss', promptText: isPrompt ? promptText : undefined },
      secret,
    );
  }

  async navigate(where: URL | HistoryAction, go: () => Promise<void>): Promise<void> {
    await this.#endTyping();
    await recordNavigation(this.#tab, where, go, 'person');
    this.#lookLater();
  }

  add(intent: Intent, secret?: Omit<Secret, 'isPersons'>): Entry {
    const entry = this.#record.begin(this.#tab, { ...intent, by: 'person' });
    this.#record.end(this.#tab, entry);
    if (secret) this.#record.keepSecret({ ...secret, isPersons: true }, entry);
    this.#lookLater();
    return entry;
  }

  /** They are about to choose the option with this index, or to set a date or a colour. */
  async picks(kind: 'list' | 'value', value: string): Promise<void> {
    const { description } = (await this.#focus()) ?? {};
    const entry =
      kind === 'list'
        ? this.add({ action: 'select', way: 'native', value: description?.options?.[Number(value)] ?? '' })
        : this.add({ action: 'fill', value: '' }, { label: description?.name ?? '', value });
    Object.assign(entry, { target: description?.locator, unreachable: !description?.locator });
  }

  /** They have answered the chooser that their last click opened, or dropped files at a point. */
  async gaveFiles(point: Point | undefined): Promise<void> {
    const opener = this.#record.latest;
    const file = { label: 'file', value: '' };
    if (point) {
      const spot = await this.#spotAt(point);
      const entry = this.add({ action: 'upload', way: 'drop' }, file);
      Object.assign(entry, { target: spot?.locator, unreachable: !spot?.locator });
    } else if (opener?.by && opener.target) {
      Object.assign(opener, { action: 'upload', way: 'chooser', position: undefined });
      this.#record.keepSecret({ ...file, isPersons: true }, opener);
      this.#lookLater();
    }
  }

  async #point(event: InputOf<'mouse' | 'touch'>): Promise<void> {
    const point = event.kind === 'mouse' ? event : event.points[0];
    if (!point) return;
    if (event.phase === 'up' || event.phase === 'end') await this.#release(point, event.kind);
    if (event.phase !== 'down' && event.phase !== 'start') return;
    const last = this.#record.latest;
    if (event.kind === 'mouse' && event.clickCount > 1 && last?.by && last.action.endsWith('click')) {
      last.action = 'dblclick';
      this.#lookLater();
      return;
    }
    await this.#endTyping();
    const spot = await this.#spotAt(point);
    // The choice from the list is the step.
    if (spot?.kind === 'list') return;
    if (spot?.revealer) this.add({ action: 'hover' }).target = spot.revealer;
    const button = event.kind === 'mouse' && event.button !== 'left' ? [event.button] : [];
    const value = [...heldKeys(event.modifiers), ...button].join('+') || undefined;
    const toggles = spot?.kind === 'toggle' && value === undefined && !isRadioAgain(spot);
    const entry = this.add({ action: toggles ? (spot.isChecked ? 'uncheck' : 'check') : 'click', value });
    placeAt(entry, 'target', point, spot);
    if (spot?.isCovered) entry.way = 'force';
    this.#press = { entry, point: { x: point.x, y: point.y }, spot };
  }

  async #release(point: Point, kind: 'mouse' | 'touch'): Promise<void> {
    const press = this.#press;
    this.#press = undefined;
    if (!press) return;
    const { entry, spot, point: start } = press;
    this.#lookLater();
    // In a field, a drag only selects text.
    if (Math.hypot(point.x - start.x, point.y - start.y) < MIN_DRAG_PX || spot?.kind === 'field') return;
    if (kind === 'touch') {
      Object.assign(entry, {
        action: 'scroll',
        target: undefined,
        position: start,
        value: String(Math.round(start.y - point.y)),
      });
      return;
    }
    Object.assign(entry, { action: 'drag', value: undefined });
    const end = await this.#spotAt(point);
    // What is carried along under the pointer is no destination.
    const isCarried = end?.id === spot?.id && end?.position === undefined;
    placeAt(entry, 'to', point, isCarried ? undefined : end);
  }

  #scroll({ x, y, deltaY }: InputOf<'wheel'>): void {
    const last = this.#record.latest;
    const goesOn = last?.by && last.action === 'scroll' && last.tab === this.#tab.id;
    const entry = goesOn ? last : this.add({ action: 'scroll', position: { x, y }, value: '0' });
    entry.value = String(Math.round(Number(entry.value) + deltaY));
    this.#lookLater();
  }

  async #key({ phase, key, text, modifiers, command }: InputOf<'key'>): Promise<void> {
    if (phase === 'up' || SILENT_KEYS.test(key)) return;
    const isShortcut = (modifiers & CONTROL_OR_COMMAND) !== 0;
    const isText = text !== '' && key !== 'Enter' && key !== 'Tab';
    const mayEdit = EDITING_KEYS.test(key) || command !== undefined || (isShortcut && /^[acvxyz]$/i.test(key));
    const typing = this.#ongoing();
    if (typing && (isText || (mayEdit && typing.field))) return this.#type(key === 'Backspace' ? '\b' : text);
    if (isText && key !== ' ') return this.#type(text);

    await this.#endTyping();
    const focus = await this.#focus();
    if (focus?.description.kind === 'field' && (isText || mayEdit)) return this.#type(text);
    const entry = this.add({ action: 'press', value: [...heldKeys(modifiers), key === ' ' ? 'Space' : key].join('+') });
    // Any other key goes to whatever has the focus, even while an overlay covers that.
    if (key === 'Enter' || key === ' ') entry.target = focus?.description.locator;
  }

  async #type(text: string): Promise<void> {
    const typing = this.#ongoing() ?? (await this.#beginTyping());
    typing.keys = text === '\b' ? typing.keys.slice(0, -1) : typing.keys + text;
    typing.secret.value = typing.keys;
    this.#lookLater();
  }

  async #beginTyping(): Promise<Typing> {
    const focus = await this.#focus();
    const field = focus?.description.kind === 'field' ? focus : undefined;
    const entry = this.add({ action: field ? 'fill' : 'type', value: '' });
    entry.target = field?.description.locator;
    if (field) {
      Object.assign(entry, { unreachable: !entry.target, way: field.description.needsKeys ? 'keys' : undefined });
    }
    const secret = this.#record.keepSecret(
      { label: field?.description.name ?? 'keys', value: '', isPersons: true },
      entry,
    );
    this.#typing = { entry, secret, field: field?.target, keys: '' };
    return this.#typing;
  }

  #ongoing(): Typing | undefined {
    return this.#typing?.entry === this.#record.latest ? this.#typing : undefined;
  }

  async #endTyping(): Promise<void> {
    await this.#readTyping();
    this.#typing = undefined;
  }

  /** The field knows better than the keys what it holds, unless the page has spread them over a row of boxes. */
  async #readTyping(): Promise<void> {
    const { field, entry, secret, keys = '' } = this.#ongoing() ?? {};
    if (!field || !entry || !secret) return;
    const facts = await this.#look((turn) => turn.call(field.document, 'facts', field.id));
    if (!facts) return;
    if (facts.value.length === 1 && keys.length > 1 && (facts.maxLength === 1 || facts.likeBoxes > 1)) {
      entry.way = 'keyboard';
    } else if (facts.value || !keys) secret.value = facts.value;
    entry.secret = secret.value ? secret : undefined;
    this.#record.observer.noteEntered(secret.value);
  }

  #focus(): Promise<{ target: Target; description: Description } | undefined> {
    return this.#look(async (turn) => {
      const target = await focusedTarget(turn);
      const description = target && (await this.#atOnce(describeTarget(this.#record.questions, target)));
      return target && description && { target, description };
    });
  }

  #spotAt({ x, y }: Point): Promise<Spot | undefined> {
    const { documents } = this.#tab;
    const inFrame = (frame: Target): ReturnType<typeof frameForAgents> => frameForAgents(this.#tab, frame);
    return this.#look((turn) =>
      turn.run(() => this.#atOnce(describeSpot(this.#record.questions, inFrame, documents.main, { x, y }))),
    );
  }

  /** A person's input makes no call that a question could ride on. */
  #atOnce<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.#record.questions.send();
    return answer;
  }

  #look<Result>(work: (turn: Turn) => Promise<Result>): Promise<Result | undefined> {
    return within(LOOK_LIMIT_MS, aside(this.#tab, work));
  }

  /** No reply reads the page after a person's step, so it is read when they pause. */
  #lookLater(): void {
    clearTimeout(this.#pause);
    const look = async (): Promise<void> => {
      if (this.#press || this.#tab.signal.aborted || !this.#record.latest?.by) return;
      await this.#readTyping();
      if (this.#tab.load.hasReached('domcontentloaded')) await this.#record.look(this.#tab);
      else this.#lookLater();
    };
    // A look that fails costs only its checks.
    this.#pause = setTimeout(() => void Promise.allSettled([look()]), PAUSE_MS).unref();
  }
}

function heldKeys(modifiers: number): string[] {
  return MODIFIERS.filter((_name, bit) => (modifiers & (1 << bit)) !== 0);
}

/** A second press on a radio button leaves it checked. */
function isRadioAgain({ isChecked, locator }: Spot): boolean {
  return isChecked && !locator?.some(({ role }) => role === 'checkbox' || role === 'switch');
}

const persons = new WeakMap<Tab, PersonSteps>();

export function personStepsIn(tab: Tab): PersonSteps {
  const steps = persons.get(tab) ?? new PersonSteps(tab);
  persons.set(tab, steps);
  return steps;
}
