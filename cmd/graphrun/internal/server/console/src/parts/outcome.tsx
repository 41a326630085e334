// What a run came to: its answer, items, data, files and pictures.
import type { ComponentChildren, VNode } from 'preact';
import { download } from '../api';
import { useAction } from '../hooks';
import type { Details } from '../schema';
import { count, sentence } from '../words';
import { Changes } from './changes';
import { Fold } from './fold';
import { countItems, Items } from './items';
import { Picture } from './small';
import { Problem } from './states';

/** The children stand below the answer. */
export function Outcome({ run, children }: { run: Details; children: ComponentChildren }): VNode {
  const action = useAction();
  const save = (path: string, name: string): void => action.run(() => download(`runs/${run.run_id}/${path}`, name));
  const hasItems = countItems(run) > 0;
  const changes = run.result.changes ?? [];
  const isDataHeld = run.dry_run && (changes.some(({ ending }) => ending === 'held') || Boolean(run.item_counts.held));
  const data = <Data run={run} onDownload={() => save('data.csv', `${run.run_id}.csv`)} />;

  return (
    <>
      <Answer run={run} />
      {children}
      {hasItems && <Items run={run} />}
      {changes.length > 0 && (
        <section class="card">
          <h2>{run.dry_run ? 'What it would send' : 'What it sent'}{hasItems && ' besides'}</h2>
          <Changes changes={changes} />
        </section>
      )}
      <Problem error={action.error} />
      {run.rows > 0 && !isDataHeld && (hasItems ? <Fold title="The data that it read">{data}</Fold> : <section class="card">{data}</section>)}
      {run.files.length > 0 && (
        <section class="card">
          <h2>Files {run.file_count > run.files.length && <span class="quiet">the first {run.files.length} of {run.file_count}</span>}</h2>
          <div class="actions">{run.files.map((name) => <button onClick={() => save(`files/${encodeURIComponent(name)}`, name)}>{name}</button>)}</div>
        </section>
      )}
      {run.pictures.length > 0 && !hasItems && <section class="card"><h2>Pictures</h2><Pictures run={run} /></section>}
      {run.pictures.length > 0 && hasItems && <Fold title="Other pictures"><Pictures run={run} /></Fold>}
    </>
  );
}

function titleOf(run: Details): string {
  if (run.status === 'passed') return run.dry_run ? 'A dry run' : 'Answer';
  const undone = countItems(run, ['failed', 'needs_human_review']);
  if (!run.items_are_reason || undone === 0) return 'Why it stopped';
  return `${undone.toLocaleString('en')} of ${count(countItems(run), 'item')} ${undone === 1 ? 'was' : 'were'} not done`;
}

function Answer({ run }: { run: Details }): VNode {
  const { page } = run.result;
  const verified = run.result.verified ?? [];
  const untried = run.result.dry_run?.untried ?? [];
  return (
    <section class={`card verdict ${run.dry_run && run.status === 'passed' ? 'held' : run.status}`}>
      <h2>{titleOf(run)}</h2>
      {run.items_are_reason && <p>The table says why for each of them.</p>}
      {run.reason && !run.items_are_reason && <p class="text">{sentence(run.reason)}</p>}
      {page && !run.items_are_reason && <p class="quiet text">The last page was {page.url}</p>}
      {/* The server has made this of Markdown, with nothing in it that can run or load. */}
      <div class="answer" dangerouslySetInnerHTML={{ __html: run.answer_html }} />
      {verified.length > 0 && <ul class="proof" aria-label="Found on the page">{verified.map((quote) => <li>{quote}</li>)}</ul>}
      {untried.length > 0 && (
        <div class="quiet">
          <p>These steps come after a change, so they could not be tried:</p>
          <ul class="untried">{untried.map((step) => <li>{step}</li>)}</ul>
        </div>
      )}
    </section>
  );
}

function Data({ run, onDownload }: { run: Details; onDownload: () => void }): VNode {
  const rows = run.table.rows ?? [];
  return (
    <>
      <div class="spread">
        <h2>Data <span class="quiet">{rows.length < run.rows && `the first ${rows.length} of `}{count(run.rows, 'row')}</span></h2>
        <button onClick={onDownload}>Download CSV</button>
      </div>
      <div class="scrolls" tabIndex={0} role="region" aria-label="Data">
        <table>
          <thead><tr>{run.table.columns?.map((name) => <th>{name}</th>)}</tr></thead>
          <tbody>{rows.map((row) => <tr>{row?.map((cell) => <td>{cell}</td>)}</tr>)}</tbody>
        </table>
      </div>
    </>
  );
}

function Pictures({ run }: { run: Details }): VNode {
  const names = run.pictures.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return (
    <div class="pictures">
      {names.map((name) => {
        const caption = name === 'page' ? 'Where it stopped' : name.replace('task-', 'Task ');
        return (
          <figure key={name}>
            <Picture id={run.run_id} name={name} version={run.updated} alt={caption} />
            <figcaption>{caption}</figcaption>
          </figure>
        );
      })}
    </div>
  );
}
