import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, post } from '../api';
import { useAction, useLoad, useServer } from '../hooks';
import { firstRequest, RunFields, toSend } from '../parts/run-fields';
import { submitting } from '../parts/small';
import { Heading, Problem, When } from '../parts/states';
import { goTo, linkTo } from '../route';
import type { RecipeSummary, Summary } from '../schema';

export function NewRunPage({ recipe }: { recipe: string }): VNode {
  const loaded = useLoad('recipes', () => get<{ recipes: RecipeSummary[] }>('recipes'));
  return (
    <div class="narrow">
      <Heading title="New run" />
      <When loaded={loaded}>{({ recipes }) => <Form recipe={recipe} recipes={recipes} />}</When>
    </div>
  );
}

function Form({ recipe, recipes }: { recipe: string; recipes: RecipeSummary[] }): VNode {
  const [request, setRequest] = useState(firstRequest(recipe, recipes, useServer()));
  const action = useAction();
  async function start(): Promise<void> {
    const run = await post<Summary>('runs', toSend(request));
    goTo(linkTo('runs', run.run_id));
  }

  return (
    <form class="card form" onSubmit={submitting(() => action.run(start))}>
      <RunFields request={request} recipes={recipes} onChange={setRequest} />
      <Problem error={action.error} />
      <div class="actions"><button class="primary" disabled={action.busy}>Start</button></div>
    </form>
  );
}
