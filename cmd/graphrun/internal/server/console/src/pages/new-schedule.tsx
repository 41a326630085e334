import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, post } from '../api';
import { useAction, useLoad, useServer } from '../hooks';
import { RunFields } from '../parts/run-fields';
import { firstRequest, toSend } from '../run-request';
import { bind, Field, submitting } from '../parts/small';
import { Heading, Problem, When } from '../parts/states';
import { goTo, linkTo } from '../route';
import { cronOf, type Repeat, REPEATS } from '../timing';
import type { RecipeSummary } from '../schema';

export function NewSchedulePage({ recipe }: { recipe: string }): VNode {
  const loaded = useLoad('recipes', () => get<{ recipes: RecipeSummary[] }>('recipes'));
  return (
    <div class="narrow">
      <Heading title="New schedule" />
      <When loaded={loaded}>{({ recipes }) => <Form recipe={recipe || (recipes[0]?.name ?? '')} recipes={recipes} />}</When>
    </div>
  );
}

function Form({ recipe, recipes }: { recipe: string; recipes: RecipeSummary[] }): VNode {
  const [request, setRequest] = useState(firstRequest(recipe, recipes, useServer()));
  const [repeat, setRepeat] = useState<Repeat>('daily');
  const [time, setTime] = useState('07:00');
  const [custom, setCustom] = useState('');
  const [timezone, setTimezone] = useState(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const action = useAction();
  async function add(): Promise<void> {
    await post('schedules', { cron: cronOf(repeat, time, custom), timezone, run: toSend(request, recipes) });
    goTo(linkTo('schedules'));
  }

  return (
    <form class="card form" onSubmit={submitting(() => action.run(add))}>
      <RunFields request={request} recipes={recipes} onChange={setRequest} />
      <div class="fields">
        <Field label="Repeat">
          <select {...bind(repeat, (chosen) => setRepeat(chosen as Repeat))}>
            {Object.entries(REPEATS).map(([value, name]) => <option value={value}>{name}</option>)}
          </select>
        </Field>
        {repeat === 'custom' && <Field label="Cron" hint="As in 0 7 * * 1-5, or @every 10m."><input required {...bind(custom, setCustom)} /></Field>}
        {repeat !== 'custom' && repeat !== 'hourly' && <Field label="At"><input type="time" required {...bind(time, setTime)} /></Field>}
        <Field label="Time zone"><input list="zones" required {...bind(timezone, setTimezone)} /></Field>
        <datalist id="zones">{Intl.supportedValuesOf('timeZone').map((zone) => <option value={zone} />)}</datalist>
      </div>
      <Problem error={action.error} />
      <div class="actions"><button class="primary" disabled={action.busy}>Add the schedule</button></div>
    </form>
  );
}
