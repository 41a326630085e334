// One job in the list of jobs.
import type { VNode } from 'preact';
import { post, remove, send } from '../api';
import { type Action, useAction } from '../hooks';
import { goTo, linkTo } from '../route';
import type { Attention, Job, Schedule, Summary } from '../schema';
import { inWords, localTime, readersZone } from '../timing';
import { count, fromNow, hasEnded, sentence, STATUS_NAMES } from '../words';
import { Problem } from './states';

interface Props {
  job: Job;
  /** What the job is called among the others. */
  name: string;
  onChanged: () => void;
}

export function JobRow({ job, name, details, onChanged }: Props & { details: string }): VNode {
  const action = useAction();
  const { schedule, memory } = job;
  return (
    <li class="job" aria-label={name}>
      <div class="job-name">
        <h2>{name}</h2>
        <small>{details}</small>
      </div>
      <Timetable schedule={schedule} />
      <div class="job-results">
        <LastResults runs={job.last} />
        {memory && <a href={linkTo('memories', memory.id)}>Memory: {count(memory.done + memory.in_doubt, 'item')}</a>}
      </div>
      <div class="actions">
        {schedule && <ScheduleButtons job={job} name={name} schedule={schedule} action={action} onChanged={onChanged} />}
        {job.run && <a class="button" href={linkTo('jobs', job.id)}>Give it a schedule</a>}
      </div>
      {job.attention.map((attention) => <AttentionLine key={attention.kind} job={job} attention={attention} />)}
      <Problem error={action.error} />
    </li>
  );
}

function Timetable({ schedule }: { schedule?: Schedule }): VNode {
  if (!schedule) return <div class="job-when"><small>No schedule</small></div>;
  const needsZone = schedule.timezone !== readersZone() && !schedule.cron.startsWith('@every');
  return (
    <div class="job-when">
      {schedule.next
        ? <span>Next: <time dateTime={schedule.next}>{localTime(schedule.next)}</time></span>
        : <span class="badge paused">Paused</span>}
      <small>{inWords(schedule.cron)}{needsZone && ` (${schedule.timezone})`}</small>
      {schedule.problem && <small>Its last time was left out, since a run had not ended.</small>}
    </div>
  );
}

const MARKS: Record<string, string> = { passed: '✓', failed: '✕', needs_human_review: '!', cancelled: '–' };

function LastResults({ runs }: { runs: Summary[] }): VNode {
  if (runs.length === 0) return <small>No runs yet</small>;
  return (
    <div class="last" role="group" aria-label="Last results">
      {runs.toReversed().map(({ run_id, status, created }) => {
        const words = `${STATUS_NAMES[status]}, ${localTime(created)}`;
        return <a key={run_id} class={`dot ${status}`} href={linkTo('runs', run_id)} aria-label={words} title={words}>{MARKS[status] ?? '•'}</a>;
      })}
      <small>{fromNow(runs[0].created)}</small>
    </div>
  );
}

function ScheduleButtons({ job, name, schedule, action, onChanged }: Props & { schedule: Schedule; action: Action }): VNode {
  const path = `schedules/${schedule.id}`;

  async function runNow(): Promise<void> {
    const run = await post<Summary>(`${path}/run`, {});
    onChanged();
    // This press has repeated one whose reply was lost, perhaps hours ago.
    if (hasEnded(run)) throw new Error(`Nothing was started, since your earlier press had started the run of ${localTime(run.created)}. Press again for a new one.`);
  }

  async function dryRun(): Promise<void> {
    const run = await post<Summary>(`${path}/run`, { dry_run: true });
    goTo(linkTo('runs', run.run_id));
  }

  async function pauseOrResume(): Promise<void> {
    await send('PUT', path, { paused: !schedule.paused });
    onChanged();
  }

  async function deleteSchedule(): Promise<void> {
    if (!confirm(`Delete the schedule of ${name}? Its runs and its memory stay.`)) return;
    await remove(path);
    onChanged();
  }

  return (
    <>
      <button disabled={action.busy} onClick={() => action.run(runNow)}>Run now</button>
      <button disabled={action.busy} onClick={() => action.run(dryRun)}>Dry run</button>
      <button class="job-pause" disabled={action.busy} onClick={() => action.run(pauseOrResume)}>{schedule.paused ? 'Resume' : 'Pause'}</button>
      <a class="button" href={linkTo('jobs', job.id)}>Edit</a>
      <button disabled={action.busy} onClick={() => action.run(deleteSchedule)}>Delete</button>
    </>
  );
}

function AttentionLine({ job, attention }: { job: Job; attention: Attention }): VNode {
  const { kind, text, run_id } = attention;
  const toRun = linkTo('runs', run_id);
  const [words, link] = {
    waiting: ['Open the run', toRun],
    failed: ['Open the run', toRun],
    webhook: ['Open the run', toRun],
    in_doubt: ['Settle this', linkTo('memories', job.memory?.id)],
    mismatch: ['Edit the job', linkTo('jobs', job.id)],
  }[kind];
  return (
    <p class={`notice job-attention ${kind === 'failed' ? 'bad' : 'warning'}`}>
      <span>{sentence(text)}</span>
      <a href={link}>{words}</a>
    </p>
  );
}
