// What the fields of a run show, and what is sent for them. Both come from here, so that they cannot differ.
import type { Abilities, RecipeSummary, RunRequest } from './schema';
import { variablesIn } from './words';

/** Returns the request that a form begins with. A goal needs a model, so without one it is a recipe. */
export function firstRequest(recipe: string, recipes: RecipeSummary[], server: Abilities): RunRequest {
  if (server.model && !recipe) return {};
  return { recipe: recipe || (recipes[0]?.name ?? '') };
}

/** Returns the variables of a request's recipe or goal, each with what was typed or else with its default. */
export function variablesOf(request: RunRequest, recipes: RecipeSummary[]): [name: string, value?: string][] {
  const recipe = recipes.find(({ name }) => name === request.recipe);
  const names = request.recipe === undefined ? variablesIn(`${request.goal} ${request.url}`) : Object.keys(recipe?.vars ?? {});
  const values = new Map(Object.entries({ ...recipe?.vars, ...request.vars }));
  return names.map((name) => [name, values.get(name)?.toString()]);
}

/**
 * Returns what a form sends. It has each value that is shown, also one that was left at the recipe's default,
 * since that default may be edited before the run starts. It has nothing that is no longer shown.
 */
export function toSend(request: RunRequest, recipes: RecipeSummary[]): RunRequest {
  const given = variablesOf(request, recipes).filter((variable): variable is [string, string] => variable[1] !== undefined);
  return {
    ...request,
    goal: request.recipe === undefined ? request.goal : undefined,
    vars: Object.fromEntries(given),
    notify: request.notify && [request.notify].flat().map((address) => address.trim()).filter(Boolean),
  };
}
