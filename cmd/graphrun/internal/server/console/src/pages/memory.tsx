// What a job remembers, item by item.
import type { VNode } from 'preact';
import { ApiError, get, post, remove } from '../api';
import { useAction, useKept, useLoad } from '../hooks';
import { bind, submitting } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import { goTo, linkTo } from '../route';
import type { JobKey, MemoryPage as Page, Settlement } from '../schema';
import { localTime } from '../timing';
import { count, sentence } from '../words';

const PAGE_SIZE = 50;

/** Returns null for a job that remembers nothing, as after its last item was forgotten. */
async function loadPage(path: string): Promise<Page | null> {
  try {
    return await get<Page>(path);
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

export function MemoryPage({ id }: { id: string }): VNode {
  const path = `memories/${encodeURIComponent(id)}`;
  const [view, setView] = useKept(`memory ${id}`, { typed: '', search: '', offset: 0 });
  const query = new URLSearchParams({ q: view.search, offset: String(view.offset), limit: String(PAGE_SIZE) });
  const loaded = useLoad(`${path}?${query}`, () => loadPage(`${path}?${query}`));
  const action = useAction();

  function settle(item: JobKey, done: boolean): void {
    const question = done ? `Was ${item.key} done? No run will do it then.` : `Forget ${item.key}? The next run will do it again.`;
    if (!confirm(question)) return;
    const settlement: Settlement = { key: item.key, done, time: item.time };
    action.run(() => post(`${path}/settle`, settlement).finally(loaded.reload));
  }

  async function forgetAll(): Promise<void> {
    if (!confirm('Forget all that this job remembers? Its next run will do every item again.')) return;
    await remove(path);
    goTo(linkTo('jobs'));
  }

  if (loaded.data === null) return <Empty title="This job remembers nothing"><a href={linkTo('jobs')}>Go to the jobs</a></Empty>;
  return (
    <>
      <Heading title="Memory" about={loaded.data && <About page={loaded.data} />}>
        <button disabled={action.busy} onClick={() => action.run(forgetAll)}>Forget everything</button>
      </Heading>
      <div class="stack">
        <form class="inline" role="search" onSubmit={submitting(() => setView({ ...view, search: view.typed, offset: 0 }))}>
          <input type="search" aria-label="Find an item" placeholder="Find an item" maxLength={300} {...bind(view.typed, (typed) => setView({ ...view, typed }))} />
          <button>Search</button>
        </form>
        <Problem error={action.error} />
        <When loaded={loaded}>
          {(page) => page && (
            <>
              {page.items.length > 0 && (
                <ul class="rows" aria-label="Items">
                  {page.items.map((item) => <Item key={item.key} item={item} busy={action.busy} onSettle={(done) => settle(item, done)} />)}
                </ul>
              )}
              <Pager page={page} offset={view.offset} onMove={(offset) => setView({ ...view, offset })} />
            </>
          )}
        </When>
      </div>
    </>
  );
}

function About({ page }: { page: Page }): VNode {
  return (
    <>
      <span class="text">{page.name}</span>
      <span>{count(page.done, 'item')} done{page.in_doubt > 0 && `, ${page.in_doubt} in doubt`}</span>
      {page.previous_run && <a href={linkTo('runs', page.previous_run)}>The run that the next one compares with</a>}
    </>
  );
}

function Item({ item, busy, onSettle }: { item: JobKey; busy: boolean; onSettle: (done: boolean) => void }): VNode {
  const isInDoubt = !item.done && !item.at_work;
  return (
    <li class="row remembered" aria-label={item.key}>
      {item.done && <span class="badge passed">Done</span>}
      {item.at_work && <span class="badge running">At work</span>}
      {isInDoubt && <span class="badge warning">In doubt</span>}
      <div class="what">
        <strong>{item.key}</strong>
        {isInDoubt && <small>{sentence((item.reason ?? '').replace(` ${item.run}`, ''))} Look at the site, and say what you find.</small>}
      </div>
      <small>{item.run ? <a href={linkTo('runs', item.run)}>{localTime(item.time)}</a> : `${localTime(item.time)}, by a person`}</small>
      <div class="actions">
        {isInDoubt && <button disabled={busy} onClick={() => onSettle(true)}>It was done</button>}
        {!item.at_work && <button disabled={busy} onClick={() => onSettle(false)}>{isInDoubt ? 'It was not done' : 'Forget'}</button>}
      </div>
    </li>
  );
}

function Pager({ page, offset, onMove }: { page: Page; offset: number; onMove: (offset: number) => void }): VNode {
  const last = offset + page.items.length;
  const range = `${(offset + 1).toLocaleString('en')} to ${last.toLocaleString('en')} of ${count(page.found, 'item')}`;
  const hasPages = offset > 0 || last < page.found;
  return (
    <div class="actions pager">
      {hasPages && <button disabled={offset === 0} onClick={() => onMove(Math.max(0, offset - PAGE_SIZE))}>Previous</button>}
      <small role="status">{page.items.length > 0 ? range : 'No item was found.'}</small>
      {hasPages && <button disabled={last >= page.found} onClick={() => onMove(offset + PAGE_SIZE)}>Next</button>}
    </div>
  );
}
