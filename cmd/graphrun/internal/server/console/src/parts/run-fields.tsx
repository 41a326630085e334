// The fields that say what to run. A new run and a new schedule share them.
import type { VNode } from 'preact';
import { useServer } from '../hooks';
import { linkTo } from '../route';
import type { RecipeSummary, RunRequest, Abilities } from '../schema';
import { variablesIn } from '../words';
import { bind, Field } from './small';

interface Props {
  request: RunRequest;
  recipes: RecipeSummary[];
  onChange: (request: RunRequest) => void;
}

/** Returns the request that a form begins with. A goal needs a model, so without one it is a recipe. */
export function firstRequest(recipe: string, recipes: RecipeSummary[], server: Abilities): RunRequest {
  return recipe || !server.model ? { recipe: recipe || (recipes[0]?.name ?? '') } : {};
}

/** Returns a request without the values of variables that its goal no longer has. */
export function toSend(request: RunRequest): RunRequest {
  if (request.recipe !== undefined) return request;
  const names = variablesIn(`${request.goal} ${request.url}`);
  return { ...request, vars: Object.fromEntries(Object.entries(request.vars ?? {}).filter(([name]) => names.includes(name))) };
}

export function RunFields({ request, recipes, onChange }: Props): VNode {
  const server = useServer();
  const set = (change: RunRequest): void => onChange({ ...request, ...change });
  const isRecipe = request.recipe !== undefined;
  const recipe = recipes.find(({ name }) => name === request.recipe);
  const inGoal = variablesIn(`${request.goal} ${request.url}`).filter((name) => !server.secrets?.includes(name));
  const names = isRecipe ? Object.keys(recipe?.vars ?? {}) : inGoal;

  return (
    <>
      <fieldset class="choice" aria-label="What to run">
        <label><input type="radio" name="kind" checked={!isRecipe} onChange={() => onChange({})} />A goal</label>
        <label><input type="radio" name="kind" checked={isRecipe} onChange={() => onChange({ recipe: recipes[0]?.name ?? '' })} />A recipe</label>
      </fieldset>
      {isRecipe ? <RecipeChoice request={request} recipes={recipes} onChange={onChange} /> : <GoalField request={request} set={set} />}
      {names.map((name) => (
        <Field key={name} label={name}>
          <input required={!isRecipe} {...bind(String(request.vars?.[name] ?? recipe?.vars?.[name] ?? ''), (value) => set({ vars: { ...request.vars, [name]: value } }))} />
        </Field>
      ))}
      <Field label="Start at" hint={recipe?.url ? 'Leave it empty to start where the recipe does.' : 'Optional. Without it, the run starts on a blank tab.'}>
        <input inputMode="url" placeholder={recipe?.url ?? 'https://'} {...bind(request.url ?? '', (url) => set({ url }))} />
      </Field>
      <details>
        <summary>More</summary>
        <Field label="The last page must show" hint="The run passes only if it does.">
          <input {...bind(request.expect?.[0] ?? '', (text) => set({ expect: text ? [text] : [] }))} />
        </Field>
        <Field label="Webhook" hint="An address that gets the result.">
          <input type="url" {...bind(request.webhook ?? '', (webhook) => set({ webhook }))} />
        </Field>
        <label class="check">
          <input type="checkbox" checked={request.screenshots} onChange={(event) => set({ screenshots: event.currentTarget.checked })} />
          Keep a picture of each task
        </label>
      </details>
    </>
  );
}

function GoalField({ request, set }: { request: RunRequest; set: (change: RunRequest) => void }): VNode {
  const { model, secrets } = useServer();
  const ofSecrets = secrets?.length ? ` The server has the secrets ${secrets.map((name) => `{{${name}}}`).join(', ')}.` : '';
  return (
    <>
      {!model && <p class="notice">A goal needs a model, and this server has none. Start it with a provider's key or <code>--model</code>. Recipes run without.</p>}
      <Field label="Goal" hint={`Write {{name}} for a value that changes from run to run.${ofSecrets}`}>
        <textarea required rows={4} placeholder="Export all open orders of {{customer}}" {...bind(request.goal ?? '', (goal) => set({ goal }))} />
      </Field>
    </>
  );
}

function RecipeChoice({ request, recipes, onChange }: Props): VNode {
  if (recipes.length === 0) {
    return <p class="notice">There are no recipes yet. Save a run that has passed, or <a href={linkTo('new-recipe')}>write one</a>.</p>;
  }
  const recipe = recipes.find(({ name }) => name === request.recipe);
  return (
    <Field label="Recipe" hint={recipe?.problem ?? recipe?.goal}>
      <select value={request.recipe} onChange={(event) => onChange({ recipe: event.currentTarget.value })}>
        {recipes.map(({ name }) => <option key={name}>{name}</option>)}
      </select>
    </Field>
  );
}
