import type { VNode } from 'preact';
import { get, post } from '../api';
import { useAction, useLoad } from '../hooks';
import { QuestionForm } from '../parts/question';
import { Picture, Time } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import { linkTo } from '../route';
import type { RunList, Summary } from '../schema';
import { sentence } from '../words';

export function InboxPage(): VNode {
  const loaded = useLoad('inbox', () => get<RunList>('runs?status=needs_human_review'), 1500);
  return (
    <>
      <Heading title="Inbox" about="Runs that wait for a person." />
      <When loaded={loaded}>
        {({ runs, next }) => (
          <div class="stack">
            {/* The oldest comes first, so that a new one moves no button from under the pointer. */}
            {runs?.toReversed().map((run) => <Waiting key={run.run_id} run={run} onChanged={loaded.reload} />)}
            {next && <p class="quiet">More are waiting. They show as these are dealt with.</p>}
            {!runs?.length && <Empty title="Nothing waits for you"><p>A run asks here before a risky action, and when it cannot go on alone.</p></Empty>}
          </div>
        )}
      </When>
    </>
  );
}

function Waiting({ run, onChanged }: { run: Summary; onChanged: () => void }): VNode {
  const action = useAction();
  const link = linkTo('runs', run.run_id);
  return (
    <article class="card waiting">
      <div class="spread">
        <a class="what" href={link}><strong>{run.goal}</strong></a>
        <Time at={run.updated} />
      </div>
      <div class="beside">
        {run.question ? <QuestionForm key={run.question.key} id={run.run_id} question={run.question} onAnswered={onChanged} /> : (
          <div class="question">
            <h2>It has left this to you</h2>
            <p class="text">{sentence(run.reason ?? '')}</p>
            <Problem error={action.error} />
            <div class="actions">
              <a class="button primary" href={link}>Open the run</a>
              <button disabled={action.busy} onClick={() => action.run(() => post(`runs/${run.run_id}/cancel`).then(onChanged))}>Dismiss</button>
            </div>
          </div>
        )}
        <Picture id={run.run_id} name="page" version={run.updated} alt="The page on which it waits" />
      </div>
    </article>
  );
}
