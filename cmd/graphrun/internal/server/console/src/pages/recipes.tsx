import type { VNode } from 'preact';
import { get } from '../api';
import { useLoad } from '../hooks';
import { ProofBadge } from '../parts/recipe-proof';
import { Empty, Heading, When } from '../parts/states';
import { editedRecipes } from '../recipe-edit';
import { linkTo } from '../route';
import type { RecipeList, RecipeSummary } from '../schema';

export function RecipesPage(): VNode {
  const loaded = useLoad('recipes', () => get<RecipeList>('recipes'), 10_000);
  return (
    <>
      <Heading title="Recipes" about="A job that was done once, to be done again without a model.">
        <a class="button" href={linkTo('new-recipe')}>Write a recipe</a>
      </Heading>
      <When loaded={loaded}>
        {({ recipes, deleted }) => (
          <>
            {recipes?.length ? <ul class="rows">{recipes.map((recipe) => <Row key={recipe.name} recipe={recipe} />)}</ul> : <NoRecipes />}
            {deleted.length > 0 && <Deleted names={deleted} />}
          </>
        )}
      </When>
    </>
  );
}

function NoRecipes(): VNode {
  return (
    <Empty title="No recipes yet">
      <p>Open a run that has passed, and choose “Save as recipe”.</p>
      <a class="button" href={linkTo('runs')}>Go to the runs</a>
    </Empty>
  );
}

function Row({ recipe }: { recipe: RecipeSummary }): VNode {
  const query = { recipe: recipe.name };
  return (
    <li class="row">
      <a class="what" href={linkTo('recipes', recipe.name)}>
        <strong>{recipe.name}</strong>
        <small class={recipe.problem && 'bad'}>{recipe.problem ?? recipe.goal}</small>
      </a>
      {editedRecipes().includes(recipe.name) && <span class="badge warning">Your edit is not saved</span>}
      {recipe.repair && <span class="badge warning">A repair waits</span>}
      {recipe.needs_model && <span class="badge">Needs a model</span>}
      {recipe.problem ? <span class="badge failed">Has a mistake</span> : <ProofBadge verdict={recipe.proof?.verdict} />}
      {!recipe.problem && (
        <div class="actions">
          <a class="button" href={linkTo('new-schedule', '', query)} aria-label={`Schedule ${recipe.name}`}>Schedule</a>
          <a class="button" href={linkTo('new', '', query)} aria-label={`Run ${recipe.name}`}>Run</a>
        </div>
      )}
    </li>
  );
}

function Deleted({ names }: { names: string[] }): VNode {
  return (
    <section class="stack deleted-recipes">
      <h2>Deleted recipes</h2>
      <ul class="rows">
        {names.map((name) => (
          <li key={name}>
            <a class="row" href={linkTo('recipes', name)}>
              <span class="what"><strong>{name}</strong></span>
              <small>Can be restored</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
