import { parseChord } from '../../browser/actions/keys';
import type { Point } from '../../protocol/pageApi';
import type { RunStep, RunText } from '../../store/runFormat';
import { shownText } from '../playable';
import { argumentsCode, objectCode, stringLiteral, textCode } from './literals';
import type { Scene } from './variables';

const SCROLL_PIXELS = 600;
const FAR_PIXELS = 100_000;
/** Drag libraries take a press for a drag only once it has moved a few times. */
const DRAG_STEPS = '10';
const MIME_TYPES: Record<string, string | undefined> = {
  txt: 'text/plain',
  csv: 'text/csv',
  json: 'application/json',
  pdf: 'application/pdf',
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  svg: 'image/svg+xml',
};

/** The statements that do a step of the mouse or the keyboard. */
export function actionCode(step: RunStep, scene: Scene, next: RunStep | undefined): string[] {
  const { page } = scene;
  const { action, position, value = '' } = step;
  const target = step.target && scene.locator(step.target);
  const subject = target ?? `${page}.locator(':focus')`;
  switch (action) {
    case 'click':
    case 'dblclick':
      return clickCode(step, page, target);
    case 'hover':
      if (target) return [`await ${target}.hover(${objectCode({ position: position && pointCode(position) }) ?? ''});`];
      return [`await ${page}.mouse.move(${coordinates(position)});`];
    case 'press':
      return [`await ${target ?? `${page}.keyboard`}.press(${keyCode(value)});`];
    case 'type':
      return typeCode(value, page, target);
    case 'scroll':
      return scrollCode(step, page, target);
    case 'drag':
      return dragCode(step, scene, target);
    case 'fill':
      return fillCode(step, page, subject, next);
    case 'select':
      return selectCode(step, scene, subject);
    case 'upload':
      return uploadCode(step, scene, subject);
    default: {
      const force = step.way === 'force' && action !== 'focus' && 'true';
      return [`await ${subject}.${action}(${objectCode({ force }) ?? ''});`];
    }
  }
}

/** Each answer listens for the dialog that follows it. */
export function dialogCode([dialog, ...later]: RunStep[], page: string): string[] {
  if (!dialog) return [];
  const text = dialog.promptText === undefined ? '' : textCode(dialog.promptText);
  const answer = dialog.value === 'accept' ? `dialog.accept(${text})` : 'dialog.dismiss()';
  if (later.length === 0) return [`${page}.once('dialog', (dialog) => ${answer});`];
  const inner = [...dialogCode(later, page), `await ${answer};`];
  return [`${page}.once('dialog', async (dialog) => {`, ...inner.map((line) => `  ${line}`), '});'];
}

function clickCode({ action, value = '', position, way }: RunStep, page: string, target: string | undefined): string[] {
  const words = shownText(value)
    .toLowerCase()
    .split(/[+\s]+/)
    .filter(Boolean);
  const button = words.find((word) => word === 'right' || word === 'middle');
  const held = words.filter((word) => !/^(left|right|middle)$/.test(word)).map((word) => keyCode(word));
  const buttonCode = button && stringLiteral(button);
  if (!target) {
    const click = `await ${page}.mouse.${action}(${argumentsCode(coordinates(position), objectCode({ button: buttonCode }))});`;
    const keys = (method: string): string[] => held.map((key) => `await ${page}.keyboard.${method}(${key});`);
    return [...keys('down'), click, ...keys('up')];
  }
  const options = objectCode({
    button: buttonCode,
    modifiers: held.length > 0 && `[${held.join(', ')}]`,
    position: position && pointCode(position),
    force: way === 'force' && 'true',
  });
  return [`await ${target}.${action}(${options ?? ''});`];
}

function keyCode(keys: RunText): string {
  if (typeof keys !== 'string') return textCode(keys);
  const { modifiers, key } = parseChord(keys);
  const isPortable = /controlormeta/i.test(keys);
  const names = [...modifiers, key].map(({ key: name }) =>
    isPortable && /^(Control|Meta)$/.test(name) ? 'ControlOrMeta' : name,
  );
  return stringLiteral(names.map((name) => (name === ' ' ? 'Space' : name)).join('+'));
}

/** Tiller types at the end of what a field holds, and Playwright at its start. */
function typeCode(value: RunText, page: string, target: string | undefined): string[] {
  if (!target) return [`await ${page}.keyboard.type(${textCode(value)});`];
  return [`await ${target}.press('End');`, `await ${target}.pressSequentially(${textCode(value)});`];
}

function fillCode({ value = '', way }: RunStep, page: string, target: string, next: RunStep | undefined): string[] {
  const text = textCode(value);
  if (way === 'arrowUp' || way === 'arrowDown') {
    return [
      'await expect(async () => {',
      `  await ${target}.press('${way === 'arrowUp' ? 'ArrowUp' : 'ArrowDown'}');`,
      `  expect(await ${target}.getAttribute('aria-valuenow')).toBe(${text});`,
      '}).toPass({ intervals: [0], timeout: 20_000 });',
    ];
  }
  if (way === 'keyboard') {
    const enter = shownText(value).includes('\n') ? 'insertText' : 'type';
    return [`await ${target}.press('ControlOrMeta+a');`, `await ${page}.keyboard.${enter}(${text});`];
  }
  // A field that listens for keys mostly waits for Enter. Any other would miss a text that comes without keys.
  const needsKeys = way === 'keys' && next?.action !== 'press' && !shownText(value).includes('\n') && value !== '';
  if (needsKeys) return [`await ${target}.clear();`, `await ${target}.pressSequentially(${text});`];
  return [value === '' ? `await ${target}.clear();` : `await ${target}.fill(${text});`];
}

function selectCode({ value = '', way, to }: RunStep, scene: Scene, target: string): string[] {
  if (!to && way !== 'native') return [`await ${target}.fill(${textCode(value)});`];
  if (!to) {
    const labels = typeof value === 'string' ? value.split('\n').map(stringLiteral) : [textCode(value)];
    return [`await ${target}.selectOption(${labels.length > 1 ? `[${labels.join(', ')}]` : labels.join('')});`];
  }
  return [
    ...(way === 'openList' ? [] : [`await ${target}.click();`]),
    ...(way === 'search' ? [`await ${target}.fill(${textCode(value)});`] : []),
    ...(way === 'arrowDown' ? [`await ${target}.press('ArrowDown');`] : []),
    `await ${scene.locator(to)}.click();`,
  ];
}

function uploadCode(step: RunStep, scene: Scene, target: string): string[] {
  const { page } = scene;
  const files = filesCode(step, page);
  if (step.way === 'drop') return [`await ${target}.drop({ files: ${files} });`];
  if (step.way !== 'chooser') {
    return [`await ${step.to ? scene.locator(step.to) : target}.setInputFiles(${files});`];
  }
  const chooser = scene.variable('chooser');
  return [
    `const ${chooser} = ${page}.waitForEvent('filechooser');`,
    `await ${target}.click();`,
    `await (await ${chooser}).setFiles(${files});`,
  ];
}

function filesCode({ value = '', base64 }: RunStep, page: string): string {
  const inMemory = (name: string, buffer: string): string => {
    const mimeType = MIME_TYPES[name.split('.').at(-1)?.toLowerCase() ?? ''] ?? 'application/octet-stream';
    return `{ name: ${stringLiteral(name)}, mimeType: ${stringLiteral(mimeType)}, buffer: ${buffer} }`;
  };
  if (base64 !== undefined) return inMemory(shownText(value), `Buffer.from(${stringLiteral(base64)}, 'base64')`);
  const sources = typeof value === 'string' ? value.split(/\r?\n/).filter((line) => line.trim()) : [value];
  const files = sources.map((source) => {
    const url = /^https?:\/\//i.test(shownText(source)) ? URL.parse(shownText(source)) : undefined;
    if (!url) return textCode(source);
    return inMemory(
      url.pathname.split('/').at(-1) ?? '',
      `await (await ${page}.request.get(${textCode(source)})).body()`,
    );
  });
  return files.length > 1 ? `[${files.join(', ')}]` : files.join('');
}

function scrollCode({ value, position }: RunStep, page: string, target: string | undefined): string[] {
  if (target && value === undefined) return [`await ${target}.scrollIntoViewIfNeeded();`];
  const [, word = '', number] = /^\s*([a-z]*)\s*(-?\d+)?/.exec(shownText(value ?? 'down').toLowerCase()) ?? [];
  const distance = word === 'top' || word === 'bottom' ? FAR_PIXELS : Number(number ?? SCROLL_PIXELS);
  const delta = /^(up|left|top)$/.test(word) ? -Math.abs(distance) : distance;
  const wheel = `await ${page}.mouse.wheel(${word === 'left' || word === 'right' ? `${delta}, 0` : `0, ${delta}`});`;
  if (target) return [`await ${target}.hover();`, wheel];
  return position ? [`await ${page}.mouse.move(${coordinates(position)});`, wheel] : [wheel];
}

function dragCode(
  { position, to, toPosition }: RunStep,
  { page, locator }: Scene,
  target: string | undefined,
): string[] {
  const destination = to && locator(to);
  const [start, end] = [position && pointCode(position), toPosition && pointCode(toPosition)];
  if (target && destination) {
    const options = objectCode({ sourcePosition: start, targetPosition: end, steps: DRAG_STEPS });
    return [`await ${target}.dragTo(${argumentsCode(destination, options)});`];
  }
  const hover = (element: string, place: string | undefined): string =>
    `await ${element}.hover(${objectCode({ position: place }) ?? ''});`;
  return [
    target ? hover(target, start) : `await ${page}.mouse.move(${coordinates(position)});`,
    `await ${page}.mouse.down();`,
    destination
      ? hover(destination, end)
      : `await ${page}.mouse.move(${coordinates(toPosition)}, { steps: ${DRAG_STEPS} });`,
    `await ${page}.mouse.up();`,
  ];
}

function coordinates({ x, y }: Point = { x: 0, y: 0 }): string {
  return `${Math.round(x)}, ${Math.round(y)}`;
}

function pointCode({ x, y }: Point): string {
  return `{ x: ${Math.round(x)}, y: ${Math.round(y)} }`;
}
