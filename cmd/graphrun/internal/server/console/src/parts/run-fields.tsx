// The fields that say what to run. A new run and a job share them.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useServer } from '../hooks';
import { isPasswordName } from '../passwords';
import { linkTo } from '../route';
import { variablesOf } from '../run-request';
import type { RecipeSummary, RunRequest } from '../schema';
import { bind, Checkbox, Field } from './small';

interface Props {
  request: RunRequest;
  recipes: RecipeSummary[];
  onChange: (request: RunRequest) => void;
  /** Further fields, which go under "More". */
  children?: ComponentChildren;
}

/** The props of a group of fields. `set` changes only the fields that it is given. */
interface GroupProps {
  request: RunRequest;
  recipes: RecipeSummary[];
  set: (change: RunRequest) => void;
}

export function RunFields({ request, recipes, onChange, children }: Props): VNode {
  const set = (change: RunRequest): void => onChange({ ...request, ...change });
  const group = { request, recipes, set };
  const isRecipe = request.recipe !== undefined;
  const recipeStart = recipes.find(({ name }) => name === request.recipe)?.url;
  const startHint = recipeStart ? 'Leave it empty to start where the recipe does.' : 'Optional. Without it, the run starts on a blank tab.';

  return (
    <>
      <fieldset class="choice" aria-label="What to run">
        <label>
          <input type="radio" name="kind" checked={!isRecipe} onChange={() => set({ recipe: undefined })} />
          A goal
        </label>
        <label>
          <input type="radio" name="kind" checked={isRecipe} onChange={() => set({ recipe: recipes[0]?.name ?? '' })} />
          A recipe
        </label>
      </fieldset>
      {isRecipe ? <RecipeChoice {...group} /> : <GoalField {...group} />}
      <Variables {...group} />
      <Field label="Start at" hint={startHint}>
        <input inputMode="url" placeholder={recipeStart ?? 'https://'} {...bind(request.url ?? '', (url) => set({ url }))} />
      </Field>
      <Checkbox label="Dry run: show what would change, and change nothing" checked={request.dry_run} onChange={(dry_run) => set({ dry_run })} />
      <More {...group}>{children}</More>
    </>
  );
}

function GoalField({ request, set }: GroupProps): VNode {
  const server = useServer();
  const secrets = server.secrets?.map((name) => `{{${name}}}`).join(', ');
  const aboutSecrets = secrets ? ` The server has the secrets ${secrets}.` : '';
  return (
    <>
      {!server.model && (
        <p class="notice">
          A goal needs a model, and this server has none. Start it with a provider's key or <code>--model</code>. Recipes run without.
        </p>
      )}
      <Field label="Goal" hint={`Write {{name}} for a value that changes from run to run.${aboutSecrets}`}>
        <textarea required rows={4} placeholder="Export all open orders of {{customer}}" {...bind(request.goal ?? '', (goal) => set({ goal }))} />
      </Field>
    </>
  );
}

function RecipeChoice({ request, recipes, set }: GroupProps): VNode {
  if (recipes.length === 0) {
    return <p class="notice">There are no recipes yet. Save a run that has passed, or <a href={linkTo('new-recipe')}>write one</a>.</p>;
  }
  const recipe = recipes.find(({ name }) => name === request.recipe);
  const hint = recipe ? (recipe.problem ?? recipe.goal) : 'There is no such recipe now. Choose another.';
  return (
    <Field label="Recipe" hint={hint}>
      <select value={request.recipe} onChange={(event) => set({ recipe: event.currentTarget.value })}>
        {!recipe && <option>{request.recipe}</option>}
        {recipes.map(({ name }) => <option key={name}>{name}</option>)}
      </select>
    </Field>
  );
}

function Variables({ request, recipes, set }: GroupProps): VNode {
  const { secrets } = useServer();
  const isGoal = request.recipe === undefined;
  const variables = variablesOf(request, recipes).filter(([name]) => !(isGoal && secrets?.includes(name)));
  return (
    <>
      {variables.map(([name, value = '']) => {
        const isForgotten = request.vars?.[name] === null;
        const props = { required: isGoal || isForgotten, ...bind(value, (typed) => set({ vars: { ...request.vars, [name]: typed } })) };
        return (
          <Field key={name} label={name} hint={isForgotten ? 'Type it again, since a password does not outlast a reload.' : undefined}>
            {isPasswordName(name) ? <input type="password" autocomplete="new-password" {...props} /> : <input {...props} />}
          </Field>
        );
      })}
    </>
  );
}

/** Has the fields that few runs need. It starts open if any is filled in, so that nothing unseen shapes the run. */
function More({ request, set, children }: GroupProps & { children: ComponentChildren }): VNode {
  const { limit, job, timezone, webhook, screenshots } = request;
  const [expected = '', ...alsoExpected] = [request.expect ?? []].flat();
  const notified = [request.notify ?? []].flat().join('\n');
  const [startsOpen] = useState([limit, job, timezone, webhook, screenshots, expected, notified].some(Boolean));

  /** The browser can point out a mistake only in a field that is shown. */
  function reveal(event: Event): void {
    (event.currentTarget as HTMLDetailsElement).open = true;
  }

  return (
    <details open={startsOpen} onInvalidCapture={reveal}>
      <summary>More</summary>
      <div class="fields">
        <Field label="Limit" hint="Work on only this many items of a list.">
          <input type="number" min={1} {...bind(String(limit ?? ''), (text) => set({ limit: text ? Number(text) : undefined }))} />
        </Field>
        <Field label="Job" hint="Runs with the same job name share their memory of what is done.">
          <input maxLength={200} {...bind(job ?? '', (job) => set({ job }))} />
        </Field>
      </div>
      {children}
      <Field label="The last page must show" hint="The run passes only if it does.">
        <input {...bind(expected, (text) => set({ expect: [text, ...alsoExpected].filter(Boolean) }))} />
      </Field>
      <Field label="Notify" hint="Mail or chat addresses, one to a line. They may hold tokens, so this form forgets them on a reload.">
        <textarea rows={2} spellcheck={false} placeholder="slack://…" {...bind(notified, (text) => set({ notify: text.split('\n') }))} />
      </Field>
      <Field label="Webhook" hint="An address that gets the result.">
        <input type="url" {...bind(webhook ?? '', (webhook) => set({ webhook }))} />
      </Field>
      <Checkbox label="Keep a picture of each task" checked={screenshots} onChange={(screenshots) => set({ screenshots })} />
    </details>
  );
}
