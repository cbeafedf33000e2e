import type { ElementId, PageApi, PageReply } from '../protocol/pageApi';
import { nextActivity, watchActivity } from './activity';
import { aim, aimThroughFrame } from './aim';
import { surveyChallenge } from './challenge/survey';
import { forgetClobbering, isClobbered } from './clobbering';
import { setHandlers, setWindowHandlers } from './delegation';
import { dragHandle } from './dragHandle';
import { endDropWatch, watchDrop } from './dropWatch';
import { facts, focus, focused, setPickerValue, valuesFrom } from './fields';
import { fileInput } from './fileInput';
import { findByText } from './findByText';
import { countClosedRoots, rememberClosedRootsAround } from './flatTree';
import { boxes, boxesThroughFrame } from './geometry';
import { aimAndFocus, aimAndGuard, beginFill } from './joinedSteps';
import { finishDrawing, forgetReading } from './lastReading';
import { listensForPointer, setEventTypes } from './listeners';
import { liveApi } from './live/liveApi';
import { locatorApi } from './locator/locatorApi';
import { endGuard, guardPress } from './pressGuard';
import { boxOfLine, preview } from './preview';
import { readWhenSized, showsNothing } from './read';
import { Refusal } from './refusal';
import { elementOf, verifiedElement } from './registry';
import { widgetRoleOf } from './roles';
import { scroll } from './scrolling';
import { enterSecret, rawText, textsOf } from './secretFields';
import { chooseOption } from './selectOptions';
import { takeTreeChange } from './treeChanges';
import { coverWithheld, offerFields, withholdFields } from './typedFields';
import { valueAfterInput } from './valueAfterInput';

// This script runs in an isolated world: it shares the page's DOM, but none of its globals, and changes neither.

const api: { [Method in keyof PageApi]: PageApi[Method] } = {
  ...liveApi,
  ...locatorApi,
  read: readWhenSized,
  preview,
  boxOfLine,
  countClosedRoots,
  takeTreeChange,
  finishDrawing,
  facts,
  verify: (id) => void verifiedElement(id),
  findByText,
  viewport: () => ({ width: innerWidth, height: innerHeight }),
  boxes,
  boxesThroughFrame,
  aim,
  aimThroughFrame,
  guardPress,
  endGuard,
  focus,
  aimAndGuard,
  aimAndFocus,
  beginFill,
  valueAfterInput,
  focused,
  valuesFrom,
  setPickerValue,
  chooseOption,
  fileInput,
  scroll,
  dragHandle,
  watchDrop,
  endDropWatch,
  showsNothing,
  surveyChallenge,
  offerFields,
  withholdFields,
  coverWithheld,
  enterSecret,
  rawText,
  textsOf,
  watchActivity,
  nextActivity,
};

/** Any other call may change what this script knows, and so what it would read. */
const KEEP_LAST_READING = new Set<keyof PageApi>([
  'read',
  'takeTreeChange',
  'countClosedRoots',
  'finishDrawing',
  'idle',
]);

type Rider = [method: keyof PageApi, args: unknown[]];

export async function dispatch(method: keyof PageApi, args: unknown[], riders: Rider[] = []): Promise<string> {
  let reply: PageReply;
  forgetClobbering();
  if (!KEEP_LAST_READING.has(method)) forgetReading();
  const answers = riders.map(answerRider);
  try {
    reply = { value: await Reflect.apply(api[method], undefined, args) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = { refusal: { code: error.code, message: error.message } };
  }
  return JSON.stringify({ ...reply, answers });
}

/** A rider only looks, and its failure must not fail the call that carries it. */
function answerRider([method, args]: Rider): unknown {
  try {
    return Reflect.apply(api[method], undefined, args);
  } catch {
    return null;
  }
}

// The exports below take or return live objects, which JSON cannot carry.

export function elementObject(id: ElementId): Element | undefined {
  return elementOf(id);
}

export function documentObject(): Document {
  return document;
}

export function noteClosedRoots(...nodesInside: unknown[]): void {
  forgetReading();
  for (const node of nodesInside) {
    if (node instanceof Node) rememberClosedRootsAround(node);
  }
}

/** Returns, as JSON, the indexes of the nodes that may be listening for their descendants. */
export function noteListeners(types: string[][], ...nodes: unknown[]): string {
  forgetReading();
  const mayDelegate = nodes.flatMap((node, index) => {
    if (!isContainer(node)) return [];
    setEventTypes(node, types[index] ?? []);
    const isControl = node instanceof Element && widgetRoleOf(node) !== undefined;
    return listensForPointer(node) && node.childElementCount > 0 && !isControl ? [index] : [];
  });
  return JSON.stringify(mayDelegate);
}

export function noteHandlers(sources: string[][], ...nodes: unknown[]): void {
  forgetReading();
  for (const [index, node] of nodes.entries()) {
    if (isContainer(node)) setHandlers(node, sources[index] ?? []);
  }
}

export function noteWindowHandlers(sources: string[]): void {
  forgetReading();
  setWindowHandlers(sources);
}

/** The browser lists the listeners of frames in this process too, and those are their own script's business. */
function isContainer(node: unknown): node is Element | Document | ShadowRoot {
  const isPart = node instanceof Element || node instanceof ShadowRoot;
  return node === document || (isPart && !isClobbered(node) && node.ownerDocument === document);
}

export * as lent from './lent';
export { watchTyping } from './typingWatch';
