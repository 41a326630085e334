// The earlier texts of a recipe, to compare and restore.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, remove, request } from '../api';
import { useAction, useLoad } from '../hooks';
import { type RecipeFile, recipePath } from '../recipe-files';
import type { VersionList } from '../schema';
import { Difference } from './difference';
import { Problem, When } from './states';

interface Props {
  name: string;
  saved: RecipeFile;
  onSave: (text: string, over: string) => Promise<void>;
}

export function Versions({ name, saved, onSave }: Props): VNode | null {
  const loaded = useLoad(saved.etag, () => get<VersionList>(recipePath(name, '/versions')));
  const [opened, setOpened] = useState(0);
  const action = useAction();
  const versions = loaded.data?.versions ?? [];
  const current = versions[0]?.etag === saved.etag ? versions[0] : undefined;

  function forget(): void {
    if (confirm(`Forget the earlier versions of ${name} for good?`)) action.run(() => remove(recipePath(name, '/versions')).then(loaded.reload));
  }
  function restore(text: string): void {
    action.run(() => onSave(text, saved.etag).then(() => setOpened(0)));
  }

  if (versions.every((version) => version === current)) return <Problem error={loaded.error} />;
  return (
    <section class="card" aria-label="Versions">
      <div class="spread">
        <h2>Versions</h2>
        <button type="button" disabled={action.busy} onClick={forget}>Forget them</button>
      </div>
      <Problem error={action.error} />
      <ul class="versions">
        {versions.map((version) => {
          const { number } = version;
          const isOpen = number === opened;
          return (
            <li key={number}>
              <div class="spread">
                <span>Version {number} <time dateTime={version.saved}>{new Date(version.saved).toLocaleString()}</time></span>
                {version === current ? <span class="badge">In use</span> : (
                  <button type="button" aria-label={`Compare version ${number}`} aria-expanded={isOpen} onClick={() => setOpened(isOpen ? 0 : number)}>Compare</button>
                )}
              </div>
              {isOpen && <Comparison name={name} number={number} saved={saved} busy={action.busy} onRestore={restore} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

interface ComparisonProps {
  name: string;
  number: number;
  saved: RecipeFile;
  busy: boolean;
  onRestore: (text: string) => void;
}

function Comparison({ name, number, saved, busy, onRestore }: ComparisonProps): VNode {
  const loaded = useLoad(String(number), async () => (await request(recipePath(name, `/versions/${number}`))).text());
  return (
    <When loaded={loaded}>
      {(text) => (
        <>
          <Difference before={saved.text} after={text} label={`What restoring version ${number} would change`} />
          <div class="actions">
            <button type="button" disabled={busy || text === saved.text} onClick={() => onRestore(text)}>Restore version {number}</button>
            <small>It brings back the lines with a plus{saved.etag && ', and drops those with a minus'}.</small>
          </div>
        </>
      )}
    </When>
  );
}
