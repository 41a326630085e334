// The rows of a file, each with its values and with what becomes of it.
import type { VNode } from 'preact';
import { linkTo } from '../route';
import type { BatchRow, Summary } from '../schema';
import { sentence } from '../words';
import { Badge } from './small';

export function RowTable({ rows }: { rows: BatchRow[] }): VNode {
  const variables = [...new Set(rows.flatMap((row) => Object.keys(row.vars ?? {})))];
  const hasIDs = rows.some((row) => row.id);
  const hasAddresses = rows.some((row) => row.url);
  return (
    <div class="scrolls row-table" tabIndex={0} role="region" aria-label="Rows">
      <table>
        <thead>
          <tr>
            <th class="line">Line</th>
            {hasIDs && <th>ID</th>}
            {variables.map((name) => <th key={name}>{name}</th>)}
            {hasAddresses && <th>Starts at</th>}
            <th>Status</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.line}>
              <td class="line" data-heading="Line">{row.line}</td>
              {hasIDs && <td data-heading="ID">{row.id}</td>}
              {variables.map((name) => <td key={name} data-heading={name}>{row.vars?.[name]}</td>)}
              {hasAddresses && <td data-heading="Starts at">{row.url}</td>}
              <td class="fate"><Fate row={row} /></td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Fate({ row }: { row: BatchRow }): VNode {
  if (row.problem) {
    return (
      <>
        <span class="badge failed">Not run</span>
        <p class="text">{sentence(row.problem)}</p>
        {row.run && <RunLink run={row.run} name="Its last run" />}
      </>
    );
  }
  if (row.will_run) {
    return (
      <>
        <span class="badge">Will run</span>
        {row.retries && <p>It asks before it sends what <a href={linkTo('runs', row.retries)}>an earlier run</a> has sent.</p>}
        {row.dry_run && <RunLink run={row.dry_run} name="Dry run" />}
      </>
    );
  }
  if (row.earlier) {
    return (
      <>
        <span class="badge">Skipped</span>
        {row.run ? <RunLink run={row.run} name="Its earlier run" /> : <p>It had a run before, which has been deleted.</p>}
      </>
    );
  }
  return row.run ? <RunLink run={row.run} name="Open the run" isBadgeFirst /> : <span class="quiet">It has no run.</span>;
}

function RunLink({ run, name, isBadgeFirst }: { run: Summary; name: string; isBadgeFirst?: boolean }): VNode {
  const link = <a href={linkTo('runs', run.run_id)}>{name}</a>;
  const badge = <Badge status={run.status} />;
  return (
    <>
      {isBadgeFirst ? <>{badge}{link}</> : <>{link}{badge}</>}
      {run.reason && run.status !== 'passed' && <p class="text">{sentence(run.reason)}</p>}
    </>
  );
}
