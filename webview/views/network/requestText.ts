import type { RequestRow } from '../../../src/protocol/uiViews';

export function hasFailed({ state, status = 0 }: RequestRow): boolean {
  return state === 'failed' || state === 'refused' || status >= 400;
}

export function statusOf({ state, status }: RequestRow): string {
  return state === 'answered' ? String(status) : state;
}

export function hostOf(url: string): string {
  return /^\w+:\/\/(?:[^/@]*@)?([^/]*)/.exec(url)?.[1] ?? '';
}
