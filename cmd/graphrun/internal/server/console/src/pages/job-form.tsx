// The form that makes a job's schedule, or edits it.
import type { VNode } from 'preact';
import { get, post, send } from '../api';
import { useAction, useKept, useLoad, useServer } from '../hooks';
import { hiddenNames, makesAnotherJob, runToEdit, withSecretVars, withUnkeptFields } from '../job-edit';
import { factsOf } from '../job-names';
import { RunFields } from '../parts/run-fields';
import { bind, Field, submitting } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import { hasStatus } from '../recipe-files';
import { goTo, linkTo } from '../route';
import { firstRequest, toSend } from '../run-request';
import type { Job, JobList, RecipeList, RecipeSummary, RunRequest, ScheduleChange } from '../schema';
import { cronOf, inWords, readersZone, type Repeat, REPEATS, type Timing, timingOf } from '../timing';
import { count, sentence } from '../words';

interface Draft {
  run: RunRequest;
  timing: Timing;
  timezone: string;
  /** Is that of the schedule when the edit began. */
  revision?: number;
  /** Is the person's answer to whether the job goes on with its memory. */
  keepsMemory?: boolean;
}

/** Edits the job that has an ID, or else makes one of a recipe. */
export function JobFormPage({ id = '', recipe = '' }: { id?: string; recipe?: string }): VNode {
  const loaded = useLoad(`job ${id}`, async () => {
    const [{ recipes }, list] = await Promise.all([get<RecipeList>('recipes'), id ? get<JobList>('jobs') : undefined]);
    return { recipes: recipes ?? [], job: list?.jobs.find((job) => job.id === id) };
  });
  return (
    <div class="narrow">
      <Heading title={id ? 'Edit the job' : 'New job'} about={loaded.data?.job?.title} />
      <When loaded={loaded}>
        {({ recipes, job }) => (id && !job
          ? <Empty title="There is no such job"><a href={linkTo('jobs')}>Go to the jobs</a></Empty>
          : <Form job={job} recipe={recipe} recipes={recipes} reload={loaded.reload} />)}
      </When>
    </div>
  );
}

interface FormProps {
  job?: Job;
  recipe: string;
  recipes: RecipeSummary[];
  reload: () => void;
}

function Form({ job, recipe, recipes, reload }: FormProps): VNode {
  const server = useServer();
  const action = useAction();
  const schedule = job?.schedule;
  const newRun = (job?.run as RunRequest | undefined) ?? firstRequest(recipe || (recipes[0]?.name ?? ''), recipes, server);
  const initial: Draft = {
    run: schedule ? runToEdit(schedule, recipes) : newRun,
    timing: timingOf(schedule?.cron ?? '0 7 * * *'),
    timezone: schedule?.timezone ?? readersZone(),
    revision: schedule?.revision,
  };
  const [draft, setDraft, discard] = useKept(`job ${job?.id ?? recipe}`, initial, ['notify', ...hiddenNames(initial.run)]);
  const set = (change: Partial<Draft>): void => setDraft({ ...draft, ...change });
  const run = withUnkeptFields(draft.run, initial.run);
  const sent = withSecretVars(toSend(run, recipes), initial.run, recipes);
  const mayLoseMemory = schedule && (schedule.warning || makesAnotherJob(schedule.run as RunRequest, sent, recipes));
  const isStale = schedule && draft.revision !== schedule.revision;
  const saveLabel = isStale ? 'Replace it with my edit' : 'Save';

  function leave(): void {
    discard();
    goTo(linkTo('jobs'));
  }

  async function save(): Promise<void> {
    const wanted = { cron: cronOf(draft.timing), timezone: draft.timezone, run: sent };
    if (schedule) {
      const change: ScheduleChange = { ...wanted, revision: schedule.revision, keep_memory: Boolean(mayLoseMemory && draft.keepsMemory) };
      await send('PUT', `schedules/${schedule.id}`, change).catch((error) => {
        setDraft(draft); // the form goes on showing what was refused, even if nothing was typed
        reload();
        throw error;
      });
    } else {
      await post('schedules', wanted);
    }
    leave();
  }

  return (
    <form class="card form" onSubmit={submitting(() => action.run(save))}>
      {schedule?.warning && <p class="notice warning">{sentence(schedule.warning)}</p>}
      {schedule?.lost_vars?.map((name) => <small key={name}>Until now, {name} was {schedule.run.vars?.[name]}.</small>)}
      <RunFields request={run} recipes={recipes} onChange={(changed) => set({ run: changed })} />
      <TimingFields draft={draft} set={set} />
      {mayLoseMemory && job?.memory && <MemoryChoice items={job.memory.done + job.memory.in_doubt} draft={draft} set={set} />}
      <Problem error={hasStatus(action.error, 412) && isStale ? undefined : action.error} />
      {job && isStale && (
        <p class="notice warning" role="alert">
          <strong>This job has been changed since you began your edit.</strong> It is now: {inWords(schedule.cron)} ({schedule.timezone}) · {factsOf(job).join(' · ')}
        </p>
      )}
      <div class="actions">
        <button class="primary" disabled={action.busy}>{schedule ? saveLabel : 'Add the job'}</button>
        <button type="button" onClick={leave}>Cancel</button>
      </div>
    </form>
  );
}

interface FieldsProps {
  draft: Draft;
  set: (change: Partial<Draft>) => void;
}

function TimingFields({ draft, set }: FieldsProps): VNode {
  const { repeat, time, custom } = draft.timing;
  const setTiming = (change: Partial<Timing>): void => set({ timing: { ...draft.timing, ...change } });
  return (
    <div class="fields">
      <Field label="Repeat">
        <select {...bind(repeat, (chosen) => setTiming({ repeat: chosen as Repeat }))}>
          {Object.entries(REPEATS).map(([value, name]) => <option key={value} value={value}>{name}</option>)}
        </select>
      </Field>
      {repeat === 'custom' && (
        <Field label="Cron" hint="As in 0 7 * * 1-5, or @every 10m.">
          <input required {...bind(custom, (typed) => setTiming({ custom: typed }))} />
        </Field>
      )}
      {repeat !== 'custom' && repeat !== 'hourly' && (
        <Field label="At">
          <input type="time" required {...bind(time, (typed) => setTiming({ time: typed }))} />
        </Field>
      )}
      <Field label="Time zone">
        <input list="zones" required {...bind(draft.timezone, (timezone) => set({ timezone }))} />
      </Field>
      <datalist id="zones">{Intl.supportedValuesOf('timeZone').map((zone) => <option key={zone} value={zone} />)}</datalist>
    </div>
  );
}

/** Neither answer is ticked beforehand, since the wrong one either repeats items or leaves some out. */
function MemoryChoice({ items, draft, set }: FieldsProps & { items: number }): VNode {
  const choice = (keepsMemory: boolean): VNode => (
    <input type="radio" name="memory" required checked={draft.keepsMemory === keepsMemory} onChange={() => set({ keepsMemory })} />
  );
  return (
    <fieldset class="notice warning memory-choice" aria-label="The job's memory">
      <p>This job remembers {count(items, 'item')}. With other values or another address it gets a new memory, so it could do them again.</p>
      <label class="check">{choice(true)}Keep the memory, since these are the same items</label>
      <label class="check">{choice(false)}Start a new memory, since this is other work</label>
    </fieldset>
  );
}
