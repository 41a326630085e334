// Where a file of rows is given to a recipe, by dropping it or by choosing it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, request } from '../api';
import { useAction, useLoad, useWindowEvent } from '../hooks';
import { goTo, linkTo } from '../route';
import type { Batch, BatchList, BatchSummary } from '../schema';
import { count } from '../words';
import { Time } from './small';
import { Problem } from './states';

/** The server refuses a file of this many bytes too, but only after it has been sent. */
const SIZE_LIMIT = 1024 * 1024;

function hasFiles(event: Event): event is DragEvent {
  return event instanceof DragEvent && Boolean(event.dataTransfer?.types.includes('Files'));
}

/** A file may be dropped anywhere on the page. The browser would otherwise leave the console to show it. */
export function DropRows({ recipe }: { recipe: string }): VNode {
  const path = `recipes/${encodeURIComponent(recipe)}/batches`;
  const earlier = useLoad(path, () => get<BatchList>(path));
  const action = useAction();
  const [isOver, setIsOver] = useState(false);

  async function read(files: File[]): Promise<void> {
    const [file] = files;
    if (files.length > 1) throw new Error('Give one file at a time.');
    if (file.size >= SIZE_LIMIT) throw new Error(`The file ${file.name} is over the limit of 1 MB: split it, or run it with graphrun batch.`);
    const body = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name} cannot be read: give a file, not a folder.`)));
    if (body.byteLength === 0) throw new Error(`The file ${file.name} is empty.`);

    const headers = { 'Content-Type': 'application/octet-stream' };
    const response = await request(`${path}?file=${encodeURIComponent(file.name)}`, { method: 'POST', body, headers });
    const batch: Batch = await response.json();
    goTo(linkTo('rows', batch.id));
  }

  function take(chosen?: FileList | null): void {
    const files = [...(chosen ?? [])];
    if (files.length > 0) action.run(() => read(files));
  }

  function onChoice(event: Event): void {
    const input = event.currentTarget as HTMLInputElement;
    take(input.files);
    input.value = ''; // so that the same file can be chosen again once it is mended
  }

  useWindowEvent('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setIsOver(true);
  });
  useWindowEvent('dragleave', () => setIsOver(false));
  useWindowEvent('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setIsOver(false);
    take(event.dataTransfer?.files);
    document.querySelector('.drop-zone')?.scrollIntoView({ block: 'center' }); // a refusal is shown there
  });

  return (
    <section class="card">
      <h2>Run it for each row of a file</h2>
      <label class={isOver ? 'drop-zone over' : 'drop-zone'}>
        <input type="file" aria-label="Choose a file of rows" accept=".csv,.tsv,.txt,.xlsx,.jsonl,.json" onChange={onChoice} />
        <strong>{action.busy ? 'Reading the file…' : 'Drop a file here, or choose one'}</strong>
        <small>CSV, Excel or JSON Lines, up to 1 MB and 1,000 rows, with a column for each variable. You see the rows before anything runs.</small>
      </label>
      <Problem error={action.error} />
      <EarlierFiles files={earlier.data?.batches ?? []} />
    </section>
  );
}

function EarlierFiles({ files }: { files: BatchSummary[] }): VNode | null {
  if (files.length === 0) return null;
  return (
    <ul class="rows" aria-label="Earlier files">
      {files.map((file) => (
        <li key={file.id}>
          <a class="row" href={linkTo('rows', file.id)}>
            <span class="what"><strong>{file.file}</strong></span>
            <small>{count(file.size, 'row')}{file.started ? '' : ', not started'}</small>
            <Time at={file.created} />
          </a>
        </li>
      ))}
    </ul>
  );
}
