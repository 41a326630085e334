// A run's items as a table. The server filters and pages it, so the page holds only the rows that it shows.
import type { VNode } from 'preact';
import { download, get } from '../api';
import { useAction, useKept, useLoad } from '../hooks';
import { linkTo } from '../route';
import type { Details, ItemList, ItemRow } from '../schema';
import { sentence } from '../words';
import { Changes } from './changes';
import { bind, Picture } from './small';
import { Problem, When } from './states';

type ItemStatus = ItemRow['status'];

/** What needs a person comes first. */
const STATUS_NAMES: Record<ItemStatus, string> = {
  failed: 'Failed',
  needs_human_review: 'Needs you',
  held: 'Would change',
  not_run: 'Not run',
  passed: 'Done',
  skipped: 'Skipped',
};
const STATUSES = Object.keys(STATUS_NAMES) as ItemStatus[];

const ROWS_ON_A_PAGE = 25;

interface View {
  /** Is '' for all the items. */
  status: string;
  search: string;
  /** Has, for each page that was turned, the number of its last row. */
  turned: number[];
}

export function countItems(run: Details, statuses = STATUSES): number {
  return statuses.reduce((sum, status) => sum + (run.item_counts[status] ?? 0), 0);
}

function nameOf(status: ItemStatus, run: Details): string {
  return status === 'passed' && run.dry_run ? 'No change' : STATUS_NAMES[status];
}

/** The table opens on the items that went wrong or would be changed, unless those are of several kinds. */
function firstStatus(run: Details): string {
  const notable = (['failed', 'needs_human_review', 'held'] as const).filter((status) => run.item_counts[status]);
  return notable.length === 1 ? notable[0] : '';
}

export function Items({ run }: { run: Details }): VNode {
  const [view, setView] = useKept<View>(`items ${run.run_id} ${run.status}`, { status: firstStatus(run), search: '', turned: [] });
  const filter = new URLSearchParams({ ...(view.status && { status: view.status }), q: view.search });
  const path = `runs/${run.run_id}/items?${filter}&limit=${ROWS_ON_A_PAGE}&after=${view.turned.at(-1) ?? 0}`;
  const loaded = useLoad(`${path} ${run.updated}`, () => get<ItemList>(path));
  const saving = useAction();
  const save = (): Promise<void> => download(`runs/${run.run_id}/items.csv?${filter}`, `${run.run_id}-items.csv`);

  return (
    <section class="card items" aria-label="Items">
      <div class="spread">
        <h2>Items</h2>
        <button disabled={saving.busy} onClick={() => saving.run(save)}>Download these as CSV</button>
      </div>
      <Problem error={saving.error} />
      <div class="item-filters">
        <StatusChoice run={run} chosen={view.status} onChosen={(status) => setView({ ...view, status, turned: [] })} />
        <input
          type="search"
          aria-label="Search items"
          placeholder="Search items"
          maxLength={200}
          {...bind(view.search, (search) => setView({ ...view, search, turned: [] }))}
        />
      </div>
      <When loaded={loaded}>
        {({ items, next }) => (
          <>
            {items.length > 0 ? <Table run={run} items={items} /> : <p class="quiet" role="status">No item fits.</p>}
            <Pager turned={view.turned} next={next} onTurned={(turned) => setView({ ...view, turned })} />
          </>
        )}
      </When>
    </section>
  );
}

function StatusChoice({ run, chosen, onChosen }: { run: Details; chosen: string; onChosen: (status: string) => void }): VNode {
  function chip(status: string, name: string, total: number): VNode {
    return (
      <button key={status} class={`chip ${status}`} aria-pressed={status === chosen} onClick={() => onChosen(status)}>
        {name} <span>{total.toLocaleString('en')}</span>
      </button>
    );
  }
  const present = STATUSES.filter((status) => run.item_counts[status]);
  return (
    <div class="chips" role="group" aria-label="Show by status">
      {chip('', 'All', countItems(run))}
      {present.map((status) => chip(status, nameOf(status, run), run.item_counts[status]))}
    </div>
  );
}

function Table({ run, items }: { run: Details; items: ItemRow[] }): VNode {
  const hasPictures = items.some((item) => item.picture);
  return (
    <table class="item-table">
      <thead>
        <tr>
          <th>Item</th>
          <th>Status</th>
          <th>{run.dry_run ? 'Would send' : 'Sent'}</th>
          {hasPictures && <th class="thumb">Picture</th>}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={item.number}>
            <td><Name item={item} /></td>
            <td><Ending run={run} item={item} /></td>
            <td>{item.changes && <Changes changes={item.changes} />}</td>
            {hasPictures && (
              <td class="thumb">
                {item.picture && <Picture id={run.run_id} name={item.picture} version="" alt={`The page on which ${item.values[0]?.value} failed`} />}
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Name({ item }: { item: ItemRow }): VNode {
  const [first, ...others] = item.values.filter(({ value }) => value);
  return (
    <>
      {item.within && <small>{item.within.join(' › ')} › </small>}
      <strong>{first?.value ?? `Item ${item.number}`}</strong>
      <p class="item-values">{others.map(({ name, value }) => <span><span class="quiet">{name}</span> {value}</span>)}</p>
    </>
  );
}

function Ending({ run, item }: { run: Details; item: ItemRow }): VNode {
  return (
    <>
      <span class={`badge ${item.status}`}>{nameOf(item.status, run)}</span>
      {item.reason && <p class="text">{sentence(item.reason)}</p>}
      {item.in_doubt && <p class="quiet">It is not tried again until you have said in <a href={linkTo('jobs')}>its job's memory</a> whether it was done.</p>}
    </>
  );
}

function Pager({ turned, next, onTurned }: { turned: number[]; next?: number; onTurned: (turned: number[]) => void }): VNode | null {
  if (turned.length === 0 && !next) return null;
  const turnOn = (): void => onTurned(turned.includes(next!) ? turned : [...turned, next!]);
  return (
    <nav class="actions item-pager" aria-label="Pages of items">
      <button disabled={turned.length === 0} onClick={() => onTurned(turned.slice(0, -1))}>Previous</button>
      <span class="quiet" role="status">Page {turned.length + 1}</span>
      <button disabled={!next} onClick={turnOn}>Next</button>
    </nav>
  );
}
