import * as vscode from 'vscode';
import { ANSWER_TITLES, headlineOf, type Answer, type Card } from '../protocol/approvals';
import { PERSON } from '../protocol/caller';
import { messageOf } from '../protocol/errors';
import { shorten } from '../protocol/shorten';
import type { Runtime } from '../runtime/runtime';
import { COMMAND_IDS } from './commandIds';
import { notify } from './notify';
import type { WindowRuntime } from './windowRuntime';

// An extension cannot withdraw an ordinary notification. It can end one that shows progress, so a card is one of those,
// with links for its answers.

const ANSWER_COMMAND = 'tiller.answerCard';
/** The editor cuts a notification at 1,000 characters, and the links must fit. */
const MAX_TEXT_LENGTH = 450;
const MAX_VALUE_LENGTH = 80;

/** Shows each card for as long as it is open. */
export function showApprovals(windowRuntime: WindowRuntime): vscode.Disposable {
  const withdrawals = new Map<string, () => void>();
  let current: Runtime | undefined;
  const answer = (card: unknown, action: unknown): void => {
    current?.pipeline
      .run(PERSON, 'panel_approval', { card, action })
      .catch((error: unknown) => notify('warning', messageOf(error)));
  };
  const show = (card: Card): void => {
    const ended = new Promise<void>((resolve) => withdrawals.set(card.id, resolve));
    const options = { title: textOf(card), location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => answer(card.id, 'deny'));
      return ended;
    });
  };
  windowRuntime.onStart.on((runtime) => {
    current = runtime;
    runtime.approvals.onChange.on(() => {
      const { cards } = runtime.approvals;
      for (const [id, withdraw] of withdrawals) {
        if (cards.some((card) => card.id === id)) continue;
        withdrawals.delete(id);
        withdraw();
      }
      for (const card of cards.filter(({ id }) => !withdrawals.has(id))) show(card);
      windowRuntime.onSessionsChange.emit();
    });
  });
  // It is in no menu, and takes a card's id, which no agent knows.
  return vscode.commands.registerCommand(ANSWER_COMMAND, answer);
}

function textOf(card: Card): string {
  const values = card.values.map(({ name, value }) => `${name}: ${shorten(value, MAX_VALUE_LENGTH)}`);
  const told = [`${headlineOf(card)}. ${card.step}`, ...values, ...(card.moreValues > 0 ? ['…'] : [])].join(' · ');
  // With a square bracket, a page's text could start a link, or join the label of the next.
  const plain = shorten(told, MAX_TEXT_LENGTH).replaceAll('[', '(').replaceAll(']', ')').replace(/\s+/g, ' ');
  const answers = (['once', 'always', 'deny'] satisfies Answer[]).map((answer) =>
    link(ANSWER_TITLES[answer], ANSWER_COMMAND, card.id, answer),
  );
  const details = link('Show All', COMMAND_IDS.showTab, { session: card.session, tab: card.tab });
  return `${plain} — ${[...answers, details].join(' | ')}`;
}

function link(label: string, command: string, ...args: unknown[]): string {
  return `[${label.replace(' ', '\u00a0')}](command:${command}?${encodeURIComponent(JSON.stringify(args))})`;
}
