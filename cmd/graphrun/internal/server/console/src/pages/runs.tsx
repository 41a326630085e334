// The list of runs.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get } from '../api';
import { useLoad } from '../hooks';
import { Badge, bind, Time } from '../parts/small';
import { Empty, Heading, When } from '../parts/states';
import { linkTo } from '../route';
import type { RunList, Summary } from '../schema';
import { sentence, STATUS_NAMES } from '../words';

/** A View is what the list shows. It is kept in the address, so that Back, a reload and a bookmark all lead to it. */
interface View {
  search: string;
  status: string;
  /** Where each page after the first begins, up to the one that is shown. */
  pages: string[];
}

function viewOf(query: URLSearchParams): View {
  return { search: query.get('q') ?? '', status: query.get('status') ?? '', pages: query.get('pages')?.split('-') ?? [] };
}

function linkToView({ search, status, pages }: View): string {
  const query = Object.entries({ q: search, status, pages: pages.join('-') }).filter(([, value]) => value);
  return linkTo('runs', '', Object.fromEntries(query));
}

export function RunsPage({ query }: { query: URLSearchParams }): VNode {
  const [view, setView] = useState(viewOf(query));
  const { search, status, pages } = view;
  const path = `runs?${new URLSearchParams({ q: search, status, before: pages.at(-1) ?? '0' })}`;
  const loaded = useLoad(path, () => get<RunList>(path), 1500);

  /** Shows the first page of another filter, or another page of this one. */
  function show(change: Partial<View>): void {
    const changed = { ...view, pages: [], ...change };
    setView(changed);
    history.replaceState(null, '', linkToView(changed));
  }

  return (
    <>
      <Heading title="Runs">
        <input type="search" aria-label="Search runs" placeholder="Search runs" maxLength={200} {...bind(search, (search) => show({ search }))} />
        <select aria-label="Status" {...bind(status, (status) => show({ status }))}>
          <option value="">Any status</option>
          {Object.entries(STATUS_NAMES).map(([status, name]) => <option value={status}>{name}</option>)}
        </select>
      </Heading>
      <When loaded={loaded}>
        {({ runs, next }) => (
          <>
            {runs?.length ? (
              <ul class="rows">{runs.map((run) => <Row key={run.run_id} run={run} />)}</ul>
            ) : (
              <NoRuns isFiltered={Boolean(search || status)} onClear={() => show({ search: '', status: '' })} />
            )}
            <div class="actions pager">
              {pages.length > 0 && <button onClick={() => show({ pages: pages.slice(0, -1) })}>Newer</button>}
              {next && <button onClick={() => show({ pages: [...pages, String(next)] })}>Older</button>}
            </div>
          </>
        )}
      </When>
    </>
  );
}

function Row({ run }: { run: Summary }): VNode {
  const notes = [run.recipe ? `Recipe ${run.recipe}` : 'Goal'];
  if (run.dry_run) notes.push('dry run');
  if (run.schedule) notes.push('scheduled');
  if (run.reason && run.status !== 'cancelled') notes.push(sentence(run.reason));

  return (
    <li>
      <a class="row run" href={linkTo('runs', run.run_id)}>
        <Badge status={run.status} />
        <div class="what">
          <strong>{run.goal}</strong>
          <small>{notes.join(' · ')}</small>
        </div>
        <Time at={run.created} />
      </a>
    </li>
  );
}

function NoRuns({ isFiltered, onClear }: { isFiltered: boolean; onClear: () => void }): VNode {
  if (isFiltered) {
    return <Empty title="No run fits"><button onClick={onClear}>Show all runs</button></Empty>;
  }
  return (
    <Empty title="No runs yet">
      <p>Say what to do in plain words, or replay a recipe. Runs from the API and from schedules show here too.</p>
      <a class="button primary" href={linkTo('new')}>Start a run</a>
    </Empty>
  );
}
