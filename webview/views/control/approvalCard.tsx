import { Fragment, type VNode } from 'preact';
import {
  ANSWER_TITLES,
  ANSWERS,
  CONSEQUENCES,
  meaningOfAlways,
  type Answer,
  type Card,
} from '../../../src/protocol/approvals';
import { attempt, pickTab } from '../../actions';
import { Icon } from '../../components/icon';
import { useClient } from '../../context';
import { useArming } from './useArming';

interface Props {
  card: Card;
  /** How many more cards wait behind it. */
  waiting: number;
  isTabShown: boolean;
  /** Its buttons go away, and would take the keyboard's focus with them. */
  onAnswer: () => void;
}

/** A step that waits for the person. It never takes the focus, so no stray key answers it. */
export function ApprovalCard({ card, waiting, isTabShown, onAnswer }: Props): VNode {
  const client = useClient();
  const isArmed = useArming();
  const answer = (action: Answer): void => {
    onAnswer();
    attempt(client, () => client.call('panel_approval', { card: card.id, action }));
  };
  const rows = [
    { name: 'Page', value: card.url },
    { name: 'Step', value: card.step },
  ];
  return (
    <section class="approval" aria-label="Approval">
      <p class="approval-headline" role="alert">
        <Icon name="shield" />
        <span>
          <bdi>{card.agent}</bdi> wants to {CONSEQUENCES[card.consequence]} on <strong>{card.site}</strong>
          {card.profile && `, with the profile ${card.profile}`}
        </span>
      </p>
      <div class="approval-facts" role="group" aria-label="What would be done" tabIndex={0}>
        {[rows, card.values].map(
          (list, part) =>
            list.length > 0 && (
              <dl key={part}>
                {list.map(({ name, value }, index) => (
                  <Fragment key={index}>
                    <dt>
                      <bdi>{name}</bdi>
                    </dt>
                    <dd>
                      <bdi>{value}</bdi>
                    </dd>
                  </Fragment>
                ))}
              </dl>
            ),
        )}
        {card.moreValues > 0 && <p>{card.moreValues} more values are not shown.</p>}
      </div>
      <div class="approval-answers">
        <p>
          {meaningOfAlways(card)}
          {waiting > 0 && ` More requests waiting: ${waiting}.`}
        </p>
        {!isTabShown && (
          <button
            type="button"
            class="button secondary"
            onClick={() => pickTab(client, { session: card.session, tab: card.tab })}
          >
            Show Tab
          </button>
        )}
        {ANSWERS.map((action) => (
          <button
            key={action}
            type="button"
            class={action === 'once' ? 'button' : 'button secondary'}
            disabled={!isArmed}
            onClick={() => answer(action)}
          >
            {ANSWER_TITLES[action]}
          </button>
        ))}
      </div>
    </section>
  );
}
