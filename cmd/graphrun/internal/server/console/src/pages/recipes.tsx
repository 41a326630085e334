import type { VNode } from 'preact';
import { get } from '../api';
import { useLoad } from '../hooks';
import { Empty, Heading, When } from '../parts/states';
import { linkTo } from '../route';
import type { RecipeSummary } from '../schema';

export function RecipesPage(): VNode {
  const loaded = useLoad('recipes', () => get<{ recipes: RecipeSummary[] }>('recipes'));
  return (
    <>
      <Heading title="Recipes" about="A job that was done once, to be done again without a model.">
        <a class="button" href={linkTo('new-recipe')}>Write a recipe</a>
      </Heading>
      <When loaded={loaded}>
        {({ recipes }) => (recipes.length > 0 ? <ul class="rows">{recipes.map((recipe) => <Row recipe={recipe} />)}</ul> : (
          <Empty title="No recipes yet">
            <p>Open a run that has passed, and choose “Save as recipe”.</p>
            <a class="button" href={linkTo('runs')}>Go to the runs</a>
          </Empty>
        ))}
      </When>
    </>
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
      {recipe.needs_model && <span class="badge">Needs a model</span>}
      {!recipe.problem && (
        <div class="actions">
          <a class="button" href={linkTo('new-schedule', '', query)} aria-label={`Schedule ${recipe.name}`}>Schedule</a>
          <a class="button" href={linkTo('new', '', query)} aria-label={`Run ${recipe.name}`}>Run</a>
        </div>
      )}
    </li>
  );
}
