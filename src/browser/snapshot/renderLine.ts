import type { Control, ElementId, PageLine, Part } from '../../protocol/pageApi';
import { isInteractive } from '../../protocol/roles';
import { shorten } from '../../protocol/shorten';

/** One line of a snapshot. */
export interface Line {
  readonly text: string;
  readonly inView: boolean;
  /** As the page script gave it. */
  readonly source: PageLine;
  /** The refs of its controls, in order. */
  readonly refs: readonly string[];
}

const MAX_BRIEF_NAME = 60;
const MAX_ROW_CONTEXT = 30;
const MAX_INDENT = 6;

/** Page text must not pass for a ref. */
function defuse(text: string): string {
  return text.includes('e') ? text.replace(/([[(]e\d+)([\])])/g, '$1\\$2') : text;
}

function quoted(text: string): string {
  return defuse(JSON.stringify(text));
}

export function renderControl(control: Control, ref: string): string {
  const { role, name, value, shows, states = [], options, moreOptions } = control;
  const words = role === 'link' ? [`[${defuse(name)}](${ref})`] : [role, ...(name ? [quoted(name)] : []), `[${ref}]`];
  if (value !== undefined) words.push('=', quoted(value));
  words.push(...states.map(defuse));
  if (shows) words.push('shows', quoted(shows));
  if (options?.length) words.push('options:', options.map(quoted).join(', '));
  if (moreOptions) words.push(`and ${moreOptions} more`);
  return words.join(' ');
}

export function renderLine(source: PageLine, refOf: (id: ElementId) => string, isFrameInView: boolean): Line {
  const refs: string[] = [];
  let body = '';
  for (const part of source.parts) {
    if (typeof part === 'string') {
      body += defuse(part);
      continue;
    }
    const ref = refOf(part.id);
    refs.push(ref);
    body += renderControl(part, ref);
  }
  const text = source.kind === 'note' ? `(${body})` : prefixOf(source) + body;
  return { text, inView: isFrameInView && source.inView === true, source, refs };
}

export function noteLine(text: string, inView: boolean): Line {
  return { text: `(${text})`, inView, source: { parts: [text], kind: 'note' }, refs: [] };
}

/** The line with only its controls, or undefined if it has none and marks no place. */
export function controlsOnly(line: Line): Line | undefined {
  const { source, refs } = line;
  if (source.kind === 'note') return line;
  const controls = source.parts.filter(isControl);
  const pieces = controls.flatMap((control, index) => {
    const isWanted = isInteractive(control.role) || control.role.endsWith('dialog') || control.role === 'frame';
    const brief = { ...control, name: shorten(control.name, MAX_BRIEF_NAME) };
    return isWanted ? [renderControl(brief, refs[index] ?? '')] : [];
  });
  if (pieces.length === 0) return undefined;
  // Rows often repeat one control, and only the first cell tells them apart.
  const [first] = source.parts;
  const cell =
    source.kind === 'row' && typeof first === 'string' ? first.split(' | ', 1).join('').replace(/ \|$/, '') : '';
  const context = cell ? `${defuse(shorten(cell, MAX_ROW_CONTEXT))} | ` : '';
  return { ...line, text: context + pieces.join(' ') };
}

/** What a person reads on the line: no roles, no refs, and nothing that was typed. */
export function plainText({ source }: Line): string {
  if (source.kind === 'note') return '';
  const textOf = (part: Part): string =>
    typeof part === 'string' ? part.replaceAll('~~', '') : `${part.name}${part.shows ? ` ${part.shows}` : ''}`;
  return source.parts.map(textOf).join('');
}

export function isControl(part: Part): part is Control {
  return typeof part !== 'string';
}

function prefixOf({ kind, level = 1, ordinal, parts }: PageLine): string {
  if (kind === 'heading') return `${'#'.repeat(level)} `;
  // A menu is a list of links, and reads as well without bullets.
  if (kind !== 'item' || parts.every(isControl)) return '';
  const indent = '  '.repeat(Math.min(Math.max(level - 1, 0), MAX_INDENT));
  return `${indent}${ordinal === undefined ? '-' : `${ordinal}.`} `;
}
