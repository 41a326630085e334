import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get } from '../api';
import { useLoad } from '../hooks';
import { Badge, bind, Time } from '../parts/small';
import { Empty, Heading, When } from '../parts/states';
import { linkTo } from '../route';
import type { RunList, Summary } from '../schema';
import { STATUS_NAMES } from '../words';

export function RunsPage(): VNode {
  const [filter, setFilter] = useState({ q: '', status: '' });
  const [pages, setPages] = useState<number[]>([]); // where each page after the first begins
  const query = new URLSearchParams({ ...filter, before: String(pages.at(-1) ?? 0) });
  const loaded = useLoad(`${query}`, () => get<RunList>(`runs?${query}`), 1500);
  function narrow(change: Partial<typeof filter>): void {
    setFilter({ ...filter, ...change });
    setPages([]);
  }

  return (
    <>
      <Heading title="Runs">
        <input type="search" aria-label="Search runs" placeholder="Search runs" maxLength={200} {...bind(filter.q, (q) => narrow({ q }))} />
        <select aria-label="Status" {...bind(filter.status, (status) => narrow({ status }))}>
          <option value="">Any status</option>
          {Object.entries(STATUS_NAMES).map(([status, name]) => <option value={status}>{name}</option>)}
        </select>
      </Heading>
      <When loaded={loaded}>
        {({ runs, next }) => (
          <>
            {runs && runs.length > 0 && <ul class="rows">{runs.map((run) => <Row key={run.run_id} run={run} />)}</ul>}
            {!runs?.length && <NoRuns isFiltered={Boolean(filter.q || filter.status)} onClear={() => narrow({ q: '', status: '' })} />}
            <div class="actions pager">
              {pages.length > 0 && <button onClick={() => setPages(pages.slice(0, -1))}>Newer</button>}
              {next && <button onClick={() => setPages([...pages, next])}>Older</button>}
            </div>
          </>
        )}
      </When>
    </>
  );
}

function Row({ run }: { run: Summary }): VNode {
  const kind = run.recipe ? `Recipe ${run.recipe}` : 'Goal';
  return (
    <li>
      <a class="row run" href={linkTo('runs', run.run_id)}>
        <Badge status={run.status} />
        <div class="what">
          <strong>{run.goal}</strong>
          <small>{[kind, run.schedule && 'scheduled', run.status !== 'cancelled' && run.reason].filter(Boolean).join(' · ')}</small>
        </div>
        <Time at={run.created} />
      </a>
    </li>
  );
}

function NoRuns({ isFiltered, onClear }: { isFiltered: boolean; onClear: () => void }): VNode {
  if (isFiltered) return <Empty title="No run fits"><button onClick={onClear}>Show all runs</button></Empty>;
  return (
    <Empty title="No runs yet">
      <p>Say what to do in plain words, or replay a recipe. Runs from the API and from schedules show here too.</p>
      <a class="button primary" href={linkTo('new')}>Start a run</a>
    </Empty>
  );
}
