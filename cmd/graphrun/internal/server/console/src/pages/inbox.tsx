// The runs that wait for a person.
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { get, post } from '../api';
import { useAction, useLoad } from '../hooks';
import { type Card, updateCards } from '../inbox-cards';
import { Decision, QuestionForm } from '../parts/question';
import { Picture, Time } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import { linkTo } from '../route';
import type { RunList } from '../schema';
import { sentence } from '../words';

export function InboxPage(): VNode {
  const loaded = useLoad('inbox', () => get<RunList>('runs?status=needs_human_review'), 1500);
  const [cards, setCards] = useState<Card[]>([]);
  useLayoutEffect(() => {
    const list = loaded.data;
    if (list) setCards((shown) => updateCards(shown, list));
  }, [loaded.data]);
  const open = cards.filter((card) => !card.outcome);

  function settle(card: Card, outcome: string): void {
    setCards((shown) => shown.map((other) => (other.id === card.id ? { ...other, outcome } : other)));
    loaded.reload();
  }

  return (
    <>
      <Heading title="Inbox" about="Runs that wait for a person.">
        <button class={open.length < cards.length ? undefined : 'unseen'} onClick={() => setCards(open)}>Clear what is done</button>
      </Heading>
      <When loaded={loaded}>
        {({ next }) => (
          <div class="stack">
            {cards.map((card) => <InboxCard key={card.id} card={card} onSettled={(outcome) => settle(card, outcome)} />)}
            {next && <p class="quiet">More are waiting. They show as these are dealt with.</p>}
            {open.length === 0 && (
              <Empty title="Nothing waits for you">
                <p>A run asks here before a risky action, and when it cannot go on alone.</p>
              </Empty>
            )}
          </div>
        )}
      </When>
    </>
  );
}

interface CardProps {
  card: Card;
  onSettled: (outcome: string) => void;
}

function InboxCard({ card, onSettled }: CardProps): VNode {
  const { run, outcome } = card;
  return (
    <article class={outcome ? 'card waiting settled' : 'card waiting'} aria-label={run.goal}>
      <div class="spread">
        <a class="what" href={linkTo('runs', run.run_id)}><strong>{run.goal}</strong></a>
        <Time at={run.updated} />
      </div>
      <div class="beside">
        {run.question && <QuestionForm id={run.run_id} question={run.question} outcome={outcome} onAnswered={onSettled} />}
        {!run.question && <LeftToYou card={card} onSettled={onSettled} />}
        <div class="picture-place">
          <Picture id={run.run_id} name="page" version={run.updated} alt="The page on which it waits" />
        </div>
      </div>
    </article>
  );
}

/** Shows a run that has stopped with no question. */
function LeftToYou({ card, onSettled }: CardProps): VNode {
  const { run, outcome } = card;
  const action = useAction();

  async function dismiss(): Promise<void> {
    await post(`runs/${run.run_id}/cancel`);
    onSettled('Dismissed');
  }

  return (
    <div class="question">
      <h2>It has left this to you</h2>
      <p class="text">{sentence(run.reason ?? '')}</p>
      <Decision outcome={outcome}>
        <div class="actions">
          <a class="button primary" href={linkTo('runs', run.run_id)}>Open the run</a>
          <button disabled={action.busy} onClick={() => action.run(dismiss)}>Dismiss</button>
        </div>
      </Decision>
      <Problem error={action.error} />
    </div>
  );
}
