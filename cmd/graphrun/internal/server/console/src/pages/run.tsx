// One run: its browser or its outcome, beside its graph and its tasks.
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { type Line, linesOfEvents, linesOfHistory } from '../activity';
import { get } from '../api';
import { type Live, useEvents, useLive } from '../follow';
import { useKept, useLoad, useServer, useWindowEvent } from '../hooks';
import { Fold } from '../parts/fold';
import { Graph } from '../parts/graph';
import { countItems } from '../parts/items';
import { Again, NextStep } from '../parts/next-run';
import { Outcome } from '../parts/outcome';
import { QuestionForm } from '../parts/question';
import { HandBack, RunButtons, SteerForm } from '../parts/run-controls';
import { Screen } from '../parts/screen';
import { Badge, Picture, Time } from '../parts/small';
import { Empty, Heading, When } from '../parts/states';
import { Tasks } from '../parts/tasks';
import { linkTo } from '../route';
import type { Details } from '../schema';
import { count, hasEnded } from '../words';

export function RunPage({ id }: { id: string }): VNode {
  const { live_view } = useServer();
  // A fleet's workers send no events, so their progress is fetched.
  const loaded = useLoad(id, () => get<Details>(`runs/${id}/details`), live_view ? 0 : 1500);
  useWindowEvent('focus', loaded.reload); // its recipe may have been mended in another tab
  return <When loaded={loaded}>{(run) => <Run run={run} reload={loaded.reload} />}</When>;
}

function Run({ run, reload }: { run: Details; reload: () => void }): VNode {
  const server = useServer();
  const ended = hasEnded(run);
  const events = useEvents(run.run_id, ended, run.events_after);
  const live = useLive(run.run_id, server.live_view && !ended);
  const [isAgainOpen, setAgainOpen] = useState(false);
  useEffect(reload, [events.findLast(({ kind }) => kind === 'status' || kind === 'warned')?.number]);
  const told = useMemo(() => linesOfEvents(events), [events]);
  const lines = server.live_view ? told : [...linesOfHistory(run.result.history ?? []), ...told];
  // A pause alone must not send the reader's next keys and clicks to the site.
  const [hasTakenOver, setTakenOver] = useKept(`taken over ${run.run_id}`, false);
  const isInHand = hasTakenOver && run.status === 'paused' && live.isOpen;

  function onDone(verb: string): void {
    setTakenOver(verb === 'take-over');
    reload();
  }

  const heading = (
    <>
      <Heading title={run.goal} about={<About run={run} />}>
        <RunButtons run={run} isInHand={isInHand} onDone={onDone} isAgainOpen={isAgainOpen} onAgain={() => setAgainOpen(!isAgainOpen)} />
      </Heading>
      {run.result.signed_out && ended && server.live_view && (
        <p class="notice">The site asks for a sign-in. Press Take over, sign in there, and hand the browser back.</p>
      )}
      {run.webhook_problem && <p class="notice warning">{run.webhook_problem}</p>}
    </>
  );
  const outcome = (
    <Outcome run={run}>
      {isAgainOpen ? <Again run={run} reload={reload} /> : <NextStep run={run} reload={reload} />}
    </Outcome>
  );

  // A table of items needs the whole width, and says more than the tasks do.
  if (ended && countItems(run) > 0) {
    return (
      <>
        {heading}
        <div class="stack">
          {outcome}
          <Fold title="Its last tasks"><Tasks lines={lines} hasEnded /></Fold>
        </div>
      </>
    );
  }

  return (
    <>
      {heading}
      <div class="columns">
        <div class="stack">
          {isInHand && <HandBack id={run.run_id} onChanged={() => onDone('resume')} />}
          {ended ? outcome : <Browser run={run} live={live} isInHand={isInHand} />}
        </div>
        <div class="stack side">
          {run.question && (
            <section class="card asks">
              <QuestionForm key={run.question.key} id={run.run_id} question={run.question} onAnswered={reload} />
              {isInHand && run.question.kind !== 'tell' && (
                <small>This is about the page as you found it. If you click or type in the browser, the question is withdrawn when you hand back.</small>
              )}
            </section>
          )}
          <section class="card">
            {ended ? <h2>Tasks</h2> : <Graph node={live.node} />}
            <Tasks lines={ended ? withoutReason(lines, run.reason) : lines} hasEnded={ended} />
            {!ended && server.model && <SteerForm id={run.run_id} />}
          </section>
        </div>
      </div>
    </>
  );
}

/** The run's reason stands beside the tasks, so the task that failed does not say it again. */
function withoutReason(lines: Line[], reason = ''): Line[] {
  return lines.map((line) => (line.state === 'failed' ? { ...line, details: line.details.filter((detail) => !reason.includes(detail)) } : line));
}

function About({ run }: { run: Details }): VNode {
  const calls = run.result.usage.model_calls;
  return (
    <>
      <span role="status"><Badge status={run.status} /></span>
      {run.dry_run && <span class="badge held">Dry run</span>}
      {run.recipe && <a href={linkTo('recipes', run.recipe)}>{run.recipe}</a>}
      {run.follows && <a href={linkTo('runs', run.follows)}>follows an earlier run</a>}
      <Time at={run.created} />
      {hasEnded(run) && <span>{calls ? count(calls, 'model call') : 'no model call'}</span>}
      <code>{run.run_id}</code>
    </>
  );
}

function Browser({ run, live, isInHand }: { run: Details; live: Live; isInHand: boolean }): VNode {
  const { live_view } = useServer();
  if (live.frame?.image && (live.isOpen || run.status === 'running')) return <Screen live={live} frame={live.frame} isInHand={isInHand} />;
  if (run.question && run.pictures.includes('page')) return <Picture id={run.run_id} name="page" version={run.updated} alt="The page on which it asks" />;
  if (run.status === 'queued') return <Empty title="Waiting for its turn"><p>It starts when a worker is free.</p></Empty>;
  if (!live_view) return <Empty title="On a worker of the fleet"><p>Its browser cannot be watched from here.</p></Empty>;
  if (run.status === 'running' || live.isOpen) return <Empty title="Opening the browser…" />;
  return <Empty title="No browser is open"><p>The run has kept its place, and goes on in a new one.</p></Empty>;
}
