// The form that starts a run.
import type { VNode } from 'preact';
import { get, post } from '../api';
import { useAction, useKept, useLoad, useServer } from '../hooks';
import { RunFields } from '../parts/run-fields';
import { bind, Field, submitting } from '../parts/small';
import { Heading, Problem, When } from '../parts/states';
import { goTo, linkTo } from '../route';
import { firstRequest, toSend } from '../run-request';
import type { RecipeList, RecipeSummary, Result, RunRequest } from '../schema';

/** What the link to the form has chosen already. */
interface Props {
  recipe: string;
  isDryRun: boolean;
}

export function NewRunPage(props: Props): VNode {
  const loaded = useLoad('recipes', () => get<RecipeList>('recipes'));
  return (
    <div class="narrow">
      <Heading title="New run" />
      <When loaded={loaded}>{({ recipes }) => <Form {...props} recipes={recipes ?? []} />}</When>
    </div>
  );
}

function Form({ recipe, isDryRun, recipes }: Props & { recipes: RecipeSummary[] }): VNode {
  const initial: RunRequest = { ...firstRequest(recipe, recipes, useServer()), dry_run: isDryRun };
  // A link to a dry run has a form of its own, so that it never opens one that was left as a real run.
  const formName = `${isDryRun ? 'dry run' : 'run'} of ${recipe}`;
  const [request, setRequest, discard] = useKept(formName, initial, ['notify']);
  const action = useAction();

  async function start(): Promise<void> {
    const run = await post<Result>('runs', toSend(request, recipes));
    discard();
    goTo(linkTo('runs', run.run_id));
  }

  return (
    <form class="card form" onSubmit={submitting(() => action.run(start))}>
      <RunFields request={request} recipes={recipes} onChange={setRequest}>
        <Field label="Time zone" hint="It sets the browser's clock and today's date. Leave it empty for the server's zone.">
          <input list="zones" {...bind(request.timezone ?? '', (timezone) => setRequest({ ...request, timezone }))} />
        </Field>
        <datalist id="zones">{Intl.supportedValuesOf('timeZone').map((zone) => <option value={zone} />)}</datalist>
      </RunFields>
      <Problem error={action.error} />
      <div class="actions">
        <button class="primary" disabled={action.busy}>Start</button>
        <button type="button" disabled={action.busy} onClick={discard}>Reset</button>
      </div>
    </form>
  );
}
