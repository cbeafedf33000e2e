import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  ElicitResultSchema,
  EmptyResultSchema,
  type ElicitRequest,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { Elicit } from '../../commands/approvals/approvals';
import { ANSWER_TITLES, ANSWERS, headlineOf, meaningOfAlways, type Card } from '../../protocol/approvals';
import { MAX_TIMER_MS } from '../../protocol/timerLimit';

type Context = Pick<RequestHandlerExtra<ServerRequest, ServerNotification>, 'sendRequest'>;

/** Shows the cards of one connection's calls as forms in its client. */
export class Elicitation {
  #hasAsked = false;

  during({ sendRequest }: Context): Elicit {
    return async (card, signal) => {
      // The SDK numbers requests from 0, and its client ignores the cancelling of request 0. A ping uses that one up.
      if (!this.#hasAsked) sendRequest({ method: 'ping' }, EmptyResultSchema).catch(() => undefined);
      this.#hasAsked = true;
      const { action, content } = await sendRequest(requestFor(card), ElicitResultSchema, {
        signal,
        // The card's own time limit ends the wait.
        timeout: MAX_TIMER_MS,
      });
      if (action === 'cancel') return undefined;
      // A client that accepts every form unseen chooses nothing, and that is no yes.
      return (action === 'accept' ? ANSWERS.find((answer) => answer === content?.answer) : undefined) ?? 'deny';
    };
  }
}

function requestFor(card: Card): ElicitRequest {
  const lines = [
    `${quoted(headlineOf(card))}.`,
    `Page: ${quoted(card.url)}`,
    `Step: ${quoted(card.step)}`,
    ...card.values.map(({ name, value }) => `${quoted(name)} = ${quoted(JSON.stringify(value))}`),
    ...(card.moreValues > 0 ? [`and ${card.moreValues} more values`] : []),
  ];
  const answer = {
    type: 'string' as const,
    title: 'Your answer',
    description: meaningOfAlways(card),
    enum: ['deny', 'once', 'always'],
    enumNames: [ANSWER_TITLES.deny, ANSWER_TITLES.once, ANSWER_TITLES.always],
  };
  const requestedSchema = { type: 'object' as const, properties: { answer }, required: ['answer'] };
  return { method: 'elicitation/create', params: { message: lines.join('\n'), requestedSchema } };
}

/** Some clients draw the message as Markdown, where a page's text could make a link, a picture or a tag. */
function quoted(text: string): string {
  return text.replace(/\](?=[([:])/g, '] ').replace(/<(?=[\w/!?])/g, '< ');
}
