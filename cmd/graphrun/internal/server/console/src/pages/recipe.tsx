// Reading and editing a saved recipe.
import type { VNode } from 'preact';
import { get, send } from '../api';
import { useAction, useLoad } from '../hooks';
import { Difference } from '../parts/difference';
import { DropRows } from '../parts/drop-rows';
import { RecipePanes } from '../parts/recipe-panes';
import { RepairCard } from '../parts/recipe-repair';
import { Versions } from '../parts/recipe-versions';
import { Heading, Problem, When } from '../parts/states';
import { type Editing, useEditing } from '../recipe-edit';
import { hasStatus, readRecipe, type RecipeFile, recipePath } from '../recipe-files';
import { goTo, linkTo } from '../route';
import type { RecipeList } from '../schema';
import { sentence } from '../words';

const READ_AGAIN = 3000;

export function RecipePage({ name }: { name: string }): VNode {
  const loaded = useLoad(name, () => readRecipe(name), READ_AGAIN);
  return <When loaded={loaded}>{(file) => <Page name={name} read={file} readAgain={loaded.reload} />}</When>;
}

function Page({ name, read, readAgain }: { name: string; read: RecipeFile; readAgain: () => void }): VNode {
  const editing = useEditing(name, read, readAgain);
  const { saved, isEdited, isStale } = editing;
  const listed = useLoad(saved.etag, () => get<RecipeList>('recipes'), 5 * READ_AGAIN);
  const recipe = listed.data?.recipes?.find((one) => one.name === name);
  const action = useAction();
  const deleting = useAction();
  const exists = saved.etag !== '';
  // A run takes the saved text, so it is offered only while that is the one on the screen.
  const canRun = exists && !isEdited && !recipe?.problem;
  const savedText = isStale && exists && <SavedText text={saved.text} />;
  const save = (): void => action.run(editing.saveEdit);

  function discard(): void {
    if (confirm('Discard your edit?')) action.run(async () => editing.discard());
  }
  async function remove(): Promise<void> {
    try {
      await send('DELETE', recipePath(name), undefined, { 'If-Match': saved.etag });
    } catch (error) {
      readAgain();
      if (!hasStatus(error, 404)) throw error;
    }
    editing.discard();
    goTo(linkTo('recipes'));
  }
  function askToRemove(): void {
    const loss = isEdited ? 'Your edit is discarded, and its saved versions are kept.' : 'Its versions are kept.';
    if (confirm(`Delete the recipe ${name}? ${loss}`)) deleting.run(remove);
  }

  return (
    <>
      <Heading title={name} about={<span role="status">{standingOf(editing)}</span>}>
        {exists && <button type="button" disabled={deleting.busy} onClick={askToRemove}>Delete</button>}
        {canRun && <RunLinks name={name} />}
      </Heading>
      <div class="stack">
        <Problem error={deleting.error} />
        {isStale && <StaleEdit editing={editing} busy={action.busy} onSave={save} onDiscard={discard} />}
        {exists && recipe?.repair && (
          <RepairCard key={recipe.repair} name={name} run={recipe.repair} etag={saved.etag} onSave={editing.saveOther} onSettled={listed.reload} />
        )}
        {exists || isEdited ? (
          <RecipePanes name={name} text={editing.text} onChange={editing.type} refusal={isEdited ? action.error : undefined} beside={savedText}>
            <SaveBar editing={editing} busy={action.busy} onSave={save} onDiscard={discard} />
          </RecipePanes>
        ) : (
          <p class="notice">There is no such recipe now. If it was deleted here, you can restore one of its versions below.</p>
        )}
        {canRun && <DropRows recipe={name} />}
        <Versions name={name} saved={saved} onSave={editing.saveOther} />
      </div>
    </>
  );
}

function standingOf({ saved, isEdited }: Editing): string {
  if (isEdited) return 'Not saved yet';
  return saved.etag ? 'Saved' : '';
}

function RunLinks({ name }: { name: string }): VNode {
  return (
    <>
      <a class="button" href={linkTo('new-schedule', '', { recipe: name })}>Schedule</a>
      <a class="button" href={linkTo('new', '', { recipe: name, dry_run: '1' })}>Dry run</a>
      <a class="button primary" href={linkTo('new', '', { recipe: name })}>Run</a>
    </>
  );
}

interface EditProps {
  editing: Editing;
  busy: boolean;
  onSave: () => void;
  onDiscard: () => void;
}

function SaveBar({ editing, busy, onSave, onDiscard }: EditProps): VNode {
  if (editing.isStale) return <p class="notice warning">This is your edit of an earlier text. Choose at the top of the page what becomes of it.</p>;
  return (
    <>
      {editing.warnings.map((warning) => (
        <p class="notice warning" role="alert">{sentence(warning)} <a href={linkTo('jobs')}>Go to the jobs</a></p>
      ))}
      {editing.isEdited && (
        <div class="actions">
          <button type="button" class="primary" disabled={busy} onClick={onSave}>Save</button>
          <button type="button" onClick={onDiscard}>Discard my edit</button>
        </div>
      )}
    </>
  );
}

function StaleEdit({ editing, busy, onSave, onDiscard }: EditProps): VNode {
  const exists = editing.saved.etag !== '';
  return (
    <section class="card attention" role="alert">
      <h2>This recipe has been {exists ? 'changed' : 'deleted'} since you began your edit</h2>
      {exists && <p>Saving your edit would drop the lines with a minus, and add those with a plus. You can copy lines from the saved text first.</p>}
      {exists && <Difference before={editing.saved.text} after={editing.text} label="What saving your edit would change" />}
      <div class="actions">
        <button type="button" disabled={busy} onClick={onDiscard}>Discard my edit</button>
        <button type="button" disabled={busy} onClick={onSave}>{exists ? 'Replace it with my edit' : 'Save my edit as the recipe'}</button>
      </div>
    </section>
  );
}

function SavedText({ text }: { text: string }): VNode {
  return (
    <section class="card" aria-label="The saved text">
      <h2>The saved text, which is what runs</h2>
      <pre class="saved-text">{text}</pre>
    </section>
  );
}
