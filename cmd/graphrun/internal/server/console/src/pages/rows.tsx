// A file of rows for a recipe: first what will run, and then how each row is doing.
import type { VNode } from 'preact';
import { download, get, post } from '../api';
import { useAction, useKept, useLoad } from '../hooks';
import { RowTable } from '../parts/row-table';
import { Time } from '../parts/small';
import { Heading, Problem, When } from '../parts/states';
import { linkTo } from '../route';
import type { Batch, BatchRow } from '../schema';
import { count, hasEnded, sentence, STATUS_NAMES } from '../words';

/** Which of the rows that had a run before get another. */
type Repeat = 'none' | 'failed' | 'all';

const REPEATS: Record<Repeat, string> = {
  none: 'Skip them',
  failed: 'Run those again that did not pass',
  all: 'Run every row again, even if it has passed',
};

interface Props {
  batch: Batch;
  /** The choice for which the batch was loaded. A start sends this one, since it is what the person sees. */
  repeat: Repeat;
  chosen: Repeat;
  onChoice: (repeat: Repeat) => void;
  onChange: () => void;
}

export function RowsPage({ id }: { id: string }): VNode {
  const [chosen, choose] = useKept<Repeat>(`rows ${id}`, 'none');
  async function load(): Promise<{ batch: Batch; repeat: Repeat }> {
    const batch = await get<Batch>(`batches/${encodeURIComponent(id)}?repeat=${chosen}`);
    return { batch, repeat: chosen };
  }
  const loaded = useLoad(`${id} ${chosen}`, load, 1500);
  return <When loaded={loaded}>{(data) => <Rows {...data} chosen={chosen} onChoice={choose} onChange={loaded.reload} />}</When>;
}

function Rows({ batch, repeat, chosen, onChoice, onChange }: Props): VNode {
  const action = useAction();
  const rows = batch.rows ?? [];
  const toRun = rows.filter((row) => row.will_run).length;
  const ownRuns = rows.flatMap((row) => (row.earlier ? [row.dry_run] : [row.run, row.dry_run]));
  const isQueued = ownRuns.some((run) => run?.status === 'queued');
  const isTrying = rows.some((row) => row.dry_run && !hasEnded(row.dry_run));
  const hasFailures = rows.some((row) => row.run && hasEnded(row.run) && row.run.status !== 'passed');
  const isPlanning = !batch.started || repeat === 'failed';
  const cannotStart = action.busy || toRun === 0 || chosen !== repeat;

  function start(isDryRun: boolean): void {
    action.run(async () => {
      await post(`batches/${batch.id}/start`, { plan: batch.plan, repeat, dry_run: isDryRun }).finally(onChange);
      if (!isDryRun) onChoice('none');
    });
  }
  function cancel(): void {
    action.run(() => post(`batches/${batch.id}/cancel`).then(onChange));
  }
  function save(): void {
    const name = `${batch.file.replace(/\.\w+$/, '')}-results.csv`;
    action.run(() => download(`batches/${batch.id}/results.csv`, name));
  }

  const about = (
    <>
      <span>For the recipe <a href={linkTo('recipes', batch.recipe)}>{batch.recipe}</a></span>
      <span>{count(batch.size, 'row')}</span>
      <Time at={batch.created} />
    </>
  );
  return (
    <>
      <Heading title={batch.file} about={about}>
        {isQueued && <button disabled={action.busy} onClick={cancel}>Cancel the queued rows</button>}
        {!isPlanning && hasFailures && <button onClick={() => onChoice('failed')}>Try the failed rows again…</button>}
        {!isPlanning && <button disabled={action.busy} onClick={save}>Download the results</button>}
        {isPlanning && batch.started && <button onClick={() => onChoice('none')}>Back to the results</button>}
        {isPlanning && <button disabled={cannotStart || isTrying} onClick={() => start(true)}>Dry run</button>}
        {isPlanning && <button class="primary" disabled={cannotStart} onClick={() => start(false)}>Run {count(toRun, 'row')}</button>}
      </Heading>
      <div class="stack">
        <Problem error={action.error} />
        {batch.problem && <p class="notice bad">{sentence(batch.problem)}</p>}
        <p class="notice" role="status">{batch.started ? '' : 'This file has not been started yet. '}{tally(rows)}</p>
        {batch.dry_run_is_stale && (
          <p class="notice warning" role="alert">
            <strong>The recipe has changed since the dry run,</strong> so a real run might not do what that has shown. Make a new dry run first.
          </p>
        )}
        {batch.unused && <p class="notice warning">The recipe does not use these columns: {batch.unused.join(', ')}.</p>}
        {!batch.started && (chosen !== 'none' || rows.some(hadRun)) && <RepeatChoice chosen={chosen} onChoice={onChoice} />}
        <RowTable rows={rows} />
      </div>
    </>
  );
}

function hadRun(row: BatchRow): boolean {
  return Boolean(row.earlier || row.retries || row.is_held_back);
}

function RepeatChoice({ chosen, onChoice }: Pick<Props, 'chosen' | 'onChoice'>): VNode {
  return (
    <fieldset class="card repeats">
      <legend>Some of these rows have had a run before</legend>
      {(Object.keys(REPEATS) as Repeat[]).map((repeat) => (
        <label class="check" key={repeat}>
          <input type="radio" name="repeat" checked={repeat === chosen} onChange={() => onChoice(repeat)} />
          {REPEATS[repeat]}
        </label>
      ))}
    </fieldset>
  );
}

/** Counts the rows by what becomes of them, as in "Passed: 3 · Failed: 1". */
function tally(rows: BatchRow[]): string {
  const counts = new Map<string, number>();
  for (const name of rows.map(fateOf)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, n]) => `${name}: ${n}`).join(' · ');
}

function fateOf(row: BatchRow): string {
  if (row.problem) return 'Not run';
  if (row.will_run) return 'Will run';
  if (row.earlier) return 'Skipped';
  return row.run ? STATUS_NAMES[row.run.status] : 'With no run';
}
