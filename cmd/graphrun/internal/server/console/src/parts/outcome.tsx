// What a run came to: its answer, data, files and pictures.
import type { VNode } from 'preact';
import { download } from '../api';
import { useAction } from '../hooks';
import type { Details } from '../schema';
import { count, sentence } from '../words';
import { Picture } from './small';
import { Problem } from './states';

export function Outcome({ run }: { run: Details }): VNode {
  const action = useAction();
  const save = (path: string, name: string): void => action.run(() => download(`runs/${run.run_id}/${path}`, name));
  const pictures = (run.pictures ?? []).toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));

  return (
    <>
      <Answer run={run} />
      <Problem error={action.error} />
      {run.rows > 0 && <Data run={run} onDownload={() => save('data.csv', `${run.run_id}.csv`)} />}
      {run.files && run.files.length > 0 && (
        <section class="card">
          <h2>Files</h2>
          <div class="actions">{run.files.map((name) => <button onClick={() => save(`files/${encodeURIComponent(name)}`, name)}>{name}</button>)}</div>
        </section>
      )}
      {pictures.length > 0 && (
        <section class="card">
          <h2>Pictures</h2>
          <div class="pictures">
            {pictures.map((name) => {
              const caption = name === 'page' ? 'Where it stopped' : name.replace('task-', 'Task ');
              return <figure key={name}><Picture id={run.run_id} name={name} version={run.updated} alt={caption} /><figcaption>{caption}</figcaption></figure>;
            })}
          </div>
        </section>
      )}
    </>
  );
}

function Answer({ run }: { run: Details }): VNode {
  const { verified, page } = run.result;
  return (
    <section class="card">
      <h2>{run.status === 'passed' ? 'Answer' : 'Why it stopped'}</h2>
      {run.reason && <p class="text">{sentence(run.reason)}</p>}
      {page && <p class="quiet text">The last page was {page.url}</p>}
      {/* The server has made this of Markdown, with nothing in it that can run or load. */}
      <div class="answer" dangerouslySetInnerHTML={{ __html: run.answer_html }} />
      {verified && verified.length > 0 && <ul class="proof" aria-label="Found on the page">{verified.map((quote) => <li>{quote}</li>)}</ul>}
    </section>
  );
}

function Data({ run, onDownload }: { run: Details; onDownload: () => void }): VNode {
  const rows = run.table.rows ?? [];
  return (
    <section class="card">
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
    </section>
  );
}
