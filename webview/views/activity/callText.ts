import type { CallRow } from '../../../src/protocol/uiViews';

export function hasFailed({ outcome }: CallRow): boolean {
  return outcome !== undefined && outcome !== 'ok';
}

/** A tool by its name, and a person's command by its title. */
export function nameOf({ command, title }: CallRow): string {
  return command.startsWith('browser_') ? command.replace('browser_', '') : title;
}

export function resultOf({ outcome, summary }: CallRow): string {
  if (outcome === undefined) return 'Running…';
  return outcome === 'ok' ? summary || 'Done' : [outcome, summary].filter(Boolean).join(': ');
}
