import path from 'node:path';
import { parseChord } from '../browser/actions/keys';
import { namesTarget } from '../browser/actions/locate';
import type { StepFailure } from '../browser/actions/runSteps';
import type { Step } from '../browser/actions/step';
import { takeNotes, type Slot } from '../browser/actions/stepNotes';
import { frameForAgents } from '../browser/approvals/closedContent';
import type { Target } from '../browser/target';
import type { Turn } from '../browser/turn';
import { holdsToken, namesSecret } from '../policy/secretWords';
import type { Description } from '../protocol/locator';
import { isInside } from '../store/roots';
import type { Entry, Intent } from './entry';
import { recordOf, type SessionRecord } from './sessionRecord';
import { describeSpot, describeTarget, placeAt } from './targets';
import { vaultNameOf } from './vaultPlaceholders';

/** A larger file is left for the person to give. */
const MAX_KEPT_BASE64 = 100_000;
const AIMS = new Set(['click', 'dblclick', 'hover', 'drag']);
const TAKES_VALUE = new Set(['fill', 'select']);

/** Records one step of browser_act. The result is to be called as the step ends. Relative paths start at `root`. */
export function recordAgentStep(turn: Turn, step: Step, root: string | undefined): (failure?: StepFailure) => void {
  const { tab } = turn;
  const record = recordOf(tab.session);
  const { questions } = record;
  const question = tab.dialog?.message ?? '';
  const entry = record.begin(tab, intentOf(step, root), tab.documents.main);
  const describe = async (slot: Slot, target: Target): Promise<void> => {
    const choice = slot === 'target' && TAKES_VALUE.has(step.action) ? (step.value ?? '') : null;
    const description = await describeTarget(questions, target, choice);
    entry[slot] = description?.locator;
    entry[slot === 'target' ? 'position' : 'toPosition'] = AIMS.has(step.action)
      ? description?.clearPosition
      : undefined;
    entry.unreachable ||= !description?.locator;
    if (description && slot === 'target') learn(record, entry, description);
    // Escape and Tab go to whatever has the focus, even while an overlay covers that.
    if (step.action === 'press' && !namesTarget(step) && parseChord(step.value ?? '').key.text === undefined) {
      Object.assign(entry, { target: undefined, unreachable: false });
    }
  };
  takeNotes(turn, {
    element: (slot, target) => questions.follow(describe(slot, target)),
    async point(slot, point) {
      const { documents } = tab;
      const spot = await describeSpot(questions, (frame) => frameForAgents(tab, frame), documents.main, point);
      placeAt(entry, slot, point, spot);
    },
    way: (way) => (entry.way = way),
  });

  return (failure) => {
    // A popup's button often closes the popup.
    const closedItsTab = failure?.hadSentInput && failure.error.code === 'tab_gone' && !tab.hasCrashed;
    record.end(tab, entry, closedItsTab ? 'ok' : failure?.error.code, failure?.hadSentInput);
    if (entry.outcome !== 'ok') return;
    if (entry.value !== undefined) record.observer.noteEntered(entry.value);
    if (entry.promptText && (namesSecret(question) || holdsToken(entry.promptText))) {
      record.keepSecret({ label: question, value: entry.promptText, isPersons: false }, entry);
    }
    if (step.base64 !== undefined && entry.base64 === undefined) {
      record.keepSecret({ label: 'file', value: '', isPersons: true }, entry);
    }
    const expectsText = (step.action === 'wait' || step.action === 'assert') && step.ref === undefined;
    if (expectsText && entry.value !== undefined && entry.expect !== 'url' && entry.expect !== 'value') {
      const check = record.observer.checkOfText(tab, entry.value, entry.expect === 'gone' ? 'hidden' : 'visible');
      questions.follow(check.then((expected) => (entry.expected = expected)));
    }
  };
}

function intentOf(
  { action, value, text, expect, timeoutMs, base64, promptText }: Step,
  root: string | undefined,
): Intent {
  if (action === 'dialog') return { action, value: value?.trim().toLowerCase(), promptText: promptText ?? text };
  if (action === 'wait' || action === 'assert') {
    return { action, value: expect === 'value' ? value : (value ?? text), expect, timeoutMs };
  }
  if (action === 'check' || action === 'uncheck') return { action };
  if (action === 'upload' && base64 === undefined && root !== undefined) {
    return { action, value: value?.replace(/.+/g, (file) => portablePath(file, root)) };
  }
  const bytes = base64?.replace(/^data:[^,]*;base64,|\s/g, '');
  return { action, value, base64: (bytes?.length ?? 0) <= MAX_KEPT_BASE64 ? bytes : undefined };
}

/** A test runs on other machines too. */
function portablePath(file: string, root: string): string {
  return path.isAbsolute(file) && isInside(root, file) ? path.relative(root, file).replaceAll(path.sep, '/') : file;
}

/** The answer comes before the step's input is sent. */
function learn(record: SessionRecord, entry: Entry, description: Description): void {
  const { action, value = '' } = entry;
  const { name, isSecret, options, kind, needsKeys, isCovered } = description;
  entry.description = description;
  if (isCovered) entry.way = 'force';
  if (options && TAKES_VALUE.has(action)) {
    Object.assign(entry, { action: 'select', way: 'native', value: options.join('\n') || value });
    return;
  }
  if (options) entry.way = 'native';
  if (action === 'fill' && needsKeys) entry.way ??= 'keys';
  if (vaultNameOf(entry) !== undefined) return;
  const isEntered = action === 'fill' || action === 'type' || entry.expect === 'value';
  const isForSecrets = isSecret || (kind === 'field' && namesSecret(name));
  // A password can be entered one key at a time.
  const isHidden = isEntered
    ? isForSecrets || holdsToken(value)
    : action === 'press' && isForSecrets && isCharacter(value);
  // A line break at the end of typing is Enter, which whoever gives the secret again would leave out.
  const secret = action === 'type' ? value.replace(/\r?\n$/, '') : value;
  if (isHidden && secret) record.keepSecret({ label: name || 'password', value: secret, isPersons: false }, entry);
}

function isCharacter(keys: string): boolean {
  const { modifiers, key } = parseChord(keys);
  return key.text !== undefined && key.key !== 'Enter' && modifiers.every((held) => held.key === 'Shift');
}
