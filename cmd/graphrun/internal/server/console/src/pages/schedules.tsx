import type { VNode } from 'preact';
import { get, remove } from '../api';
import { useAction, useLoad } from '../hooks';
import { Time } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import { linkTo } from '../route';
import { inWords } from '../timing';
import type { Schedule } from '../schema';
import { STATUS_NAMES } from '../words';

export function SchedulesPage(): VNode {
  const loaded = useLoad('schedules', () => get<{ schedules: Schedule[] }>('schedules'), 3000);
  return (
    <>
      <Heading title="Schedules" about="A schedule never overlaps itself, and after downtime it runs once.">
        <a class="button" href={linkTo('new-schedule')}>New schedule</a>
      </Heading>
      <When loaded={loaded}>
        {({ schedules }) => (schedules.length > 0
          ? <ul class="rows">{schedules.map((schedule) => <Row key={schedule.id} schedule={schedule} onChanged={loaded.reload} />)}</ul>
          : <Empty title="No schedules yet"><p>Have a recipe run every morning, and see here how it went.</p></Empty>)}
      </When>
    </>
  );
}

function Row({ schedule, onChanged }: { schedule: Schedule; onChanged: () => void }): VNode {
  const action = useAction();
  const { run, last = [] } = schedule;
  const name = run.recipe ?? run.goal;
  const values = Object.entries(run.vars ?? {}).map(([variable, value]) => `${variable} = ${value}`);
  function onDelete(): void {
    if (confirm('Delete this schedule? Its runs stay.')) action.run(() => remove(`schedules/${schedule.id}`).then(onChanged));
  }

  return (
    <li class="row">
      <div class="what">
        <strong>{name}</strong>
        <small>{[inWords(schedule.cron), schedule.timezone, ...values].join(' · ')}</small>
        {schedule.problem && <small class="bad" title={schedule.problem}>When it was last due, {schedule.problem}</small>}
      </div>
      <div class="last" role="group" aria-label="Last results">
        {last.length === 0 && <small>No runs yet</small>}
        {last.toReversed().map(({ run_id, status, created }) => {
          const words = `${STATUS_NAMES[status]}, ${new Date(created).toLocaleString()}`;
          return <a class={`dot ${status}`} href={linkTo('runs', run_id)} aria-label={words} title={words}>{status === 'passed' ? '✓' : status === 'failed' ? '✕' : '•'}</a>;
        })}
      </div>
      <small class="next">Next: <Time at={schedule.next} /></small>
      <button disabled={action.busy} onClick={onDelete} aria-label={`Delete the schedule of ${name}`}>Delete</button>
      <Problem error={action.error} />
    </li>
  );
}
