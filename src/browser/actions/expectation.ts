import { hasCode, TillerError } from '../../protocol/errors';
import { FIELD_ROLES } from '../../protocol/roles';
import { shorten } from '../../protocol/shorten';
import { says } from '../snapshot/findLines';
import { readPage } from '../snapshot/readPage';
import { plainText } from '../snapshot/renderLine';
import { parseRef, targetOfRef, type Target } from '../target';
import type { Turn } from '../turn';
import { locate, noted } from './locate';
import { requireValue, type Step, type StepContext, type StepResult } from './step';

const MIN_POLL_MS = 40;
const MAX_QUOTE = 100;

/** Resolves to what is wrong, or to undefined if the expectation holds. */
type Check = () => Promise<string | undefined>;

export async function assert(context: StepContext): Promise<StepResult> {
  const problem = await poll(context.turn, await checkFor(context), context.step.timeoutMs ?? 0);
  if (problem) throw new TillerError('assertion_failed', `${problem}.`);
  return { isQuiet: true };
}

export async function wait(context: StepContext): Promise<StepResult> {
  const { turn, step } = context;
  const expectsNothing = [step.ref, step.text, step.value, step.expect].every((given) => given === undefined);
  if (expectsNothing && step.timeoutMs !== undefined) {
    await turn.pause(step.timeoutMs);
    return { isQuiet: true };
  }
  const limitMs = step.timeoutMs ?? turn.options.waitTimeoutMs;
  const problem = await poll(turn, await checkFor(context), limitMs);
  if (problem) {
    throw new TillerError('timeout', `${problem} after ${limitMs} ms. Wait again, or give a longer timeoutMs.`);
  }
  return { isQuiet: true };
}

async function poll(turn: Turn, check: Check, limitMs: number): Promise<string | undefined> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const startedAt = Date.now();
    const problem = await check();
    if (!problem || Date.now() >= deadline) return problem;
    // A large page gets as much time for itself as reading it took.
    await turn.pause(Math.min(Math.max(MIN_POLL_MS, Date.now() - startedAt), deadline - Date.now()));
  }
}

async function checkFor(context: StepContext): Promise<Check> {
  const { turn, step } = context;
  const { ref } = step;
  const expect = step.expect ?? (ref !== undefined && step.value === undefined ? 'visible' : 'text');
  if (expect === 'url') {
    const part = requireValue(step, 'a part of the URL');
    return () => Promise.resolve(urlProblem(turn, part));
  }
  if (expect === 'value') {
    const wanted = requireValue(step, 'what the field should hold');
    const target = await locate(context, FIELD_ROLES);
    return () => valueProblem(turn, target, wanted);
  }
  const wantsPresent = expect !== 'gone';
  if (ref !== undefined && step.value === undefined && expect !== 'text') {
    if (wantsPresent || !turn.tab.session.refCounter.hasGiven(parseRef(ref))) {
      noted(turn, 'target', targetOfRef(turn.tab, ref));
    }
    return async () =>
      (await isVisible(turn, ref)) === wantsPresent ? undefined : `${ref} is ${wantsPresent ? 'not' : 'still'} visible`;
  }
  const text = textOf(step);
  const within = ref === undefined ? undefined : noted(turn, 'target', targetOfRef(turn.tab, ref));
  return async () => {
    const isShown = await showsText(turn, text, within);
    return isShown === wantsPresent
      ? undefined
      : `${ref ?? 'The page'} ${isShown ? 'still shows' : 'does not show'} ${quote(text)}`;
  };
}

function textOf(step: Step): string {
  const text = step.value ?? step.text;
  if (text?.trim()) return text;
  throw new TillerError('invalid_input', `${step.action} needs a value: the text to look for.`);
}

async function showsText(turn: Turn, text: string, within: Target | undefined): Promise<boolean> {
  const { lines } = await readPage(turn, within);
  return says(lines.map(plainText).join(' '), text);
}

async function isVisible(turn: Turn, ref: string): Promise<boolean> {
  try {
    return (await readPage(turn, targetOfRef(turn.tab, ref))).lines.length > 0;
  } catch (error) {
    if (hasCode(error, 'stale_ref')) return false;
    throw error;
  }
}

function urlProblem({ tab }: Turn, part: string): string | undefined {
  return tab.session.mask(tab.url).includes(part) ? undefined : `The URL is ${tab.url}, without ${quote(part)}`;
}

async function valueProblem(turn: Turn, { document, id }: Target, wanted: string): Promise<string | undefined> {
  const { value, checked, isSecret } = await turn.call(document, 'facts', id);
  // Even a yes or no would let a password be guessed.
  if (isSecret) {
    throw new TillerError(
      'forbidden',
      "A password's value cannot be tested, nor what a person typed. The snapshot says whether it is filled.",
    );
  }
  const actual = checked === undefined ? value : String(checked);
  return actual === wanted ? undefined : `The value is ${quote(actual)}, not ${quote(wanted)}`;
}

function quote(text: string): string {
  return JSON.stringify(shorten(text, MAX_QUOTE));
}
