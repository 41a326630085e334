// What an edit of a job's run begins with, and whether it makes another job.
import type { RecipeSummary, RunRequest, Schedule } from './schema';

/**
 * Returns a schedule's run for its form, without the variables that its recipe has lost.
 * If one is lost and one is new, that one was renamed, and the form proposes the old value for it.
 */
export function runToEdit(schedule: Schedule, recipes: RecipeSummary[]): RunRequest {
  const lost = schedule.lost_vars ?? [];
  const values = schedule.run.vars ?? {};
  const vars = Object.fromEntries(Object.entries(values).filter(([name]) => !lost.includes(name)));
  const recipe = recipes.find(({ name }) => name === schedule.run.recipe);
  const added = Object.keys(recipe?.vars ?? {}).filter((name) => !(name in values));
  if (lost.length === 1 && added.length === 1) vars[added[0]] = values[lost[0]];
  return { ...(schedule.run as RunRequest), vars };
}

/** Returns the names of the variables whose values the server hides. */
export function hiddenNames(run: RunRequest): string[] {
  return Object.entries(run.vars ?? {}).filter(([name, value]) => value === `{{${name}}}`).map(([name]) => name);
}

/** Says whether an edit changes something that a job is named by, so that it would use another memory. */
export function makesAnotherJob(before: RunRequest, after: RunRequest, recipes: RecipeSummary[] = []): boolean {
  if ((before.job ?? '') !== (after.job ?? '')) return true;
  const hasFixedName = before.job && !before.job.includes('{{');
  if (hasFixedName) return false;
  // A variable that the recipe has gained has had its default until now.
  const values = { ...recipes.find(({ name }) => name === before.recipe)?.vars, ...before.vars };
  const hasOtherValue = Object.entries(values).some(([name, value]) => after.vars?.[name] !== value);
  return hasOtherValue || (['recipe', 'goal', 'url'] as const).some((field) => (before[field] ?? '') !== (after[field] ?? ''));
}

/** A draft that was kept over a reload has no addresses for notices, and no variable that the job has gained since. Those of the job stand in. */
export function withUnkeptFields(kept: RunRequest, stored: RunRequest): RunRequest {
  const storedVars = kept.recipe === stored.recipe ? stored.vars : {};
  return { notify: stored.notify, ...kept, vars: { ...storedVars, ...kept.vars } };
}

/** Adds the job's values for its recipe's secrets, for which the form has no fields. */
export function withSecretVars(sent: RunRequest, stored: RunRequest, recipes: RecipeSummary[]): RunRequest {
  const hasSameRecipe = sent.recipe === stored.recipe && recipes.some(({ name }) => name === sent.recipe);
  return hasSameRecipe ? { ...sent, vars: { ...stored.vars, ...sent.vars } } : sent;
}
