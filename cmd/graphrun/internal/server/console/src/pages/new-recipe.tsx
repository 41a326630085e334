// A recipe that is not saved yet: the draft of a run, or one that is written from an example.
import type { VNode } from 'preact';
import { get } from '../api';
import { useAction, useKept, useLoad } from '../hooks';
import { RecipePanes } from '../parts/recipe-panes';
import { bind, Field, submitting } from '../parts/small';
import { Heading, When } from '../parts/states';
import { noteEdited } from '../recipe-edit';
import { writeRecipe } from '../recipe-files';
import { goTo, linkTo } from '../route';
import type { Draft } from '../schema';
import { sentence } from '../words';

const EXAMPLE = `version: 3
goal: Search for {{words}}
url: https://example.com/
vars:
  words: state graphs
steps:
  - tool: browser_type
    target: {role: searchbox, name: Search}
    args: {text: '{{words}}', submit: true}
checks: ['Results for {{words}}']
`;

/** The text is checked under a name that no recipe can be saved with, so that it is not taken for an edit of another one. */
const NO_NAME = 'the new recipe';

type Beginning = Pick<Draft, 'name' | 'yaml' | 'warnings'>;

async function load(run: string): Promise<Beginning> {
  return run ? get<Draft>(`runs/${encodeURIComponent(run)}/recipe`) : { name: '', yaml: EXAMPLE, warnings: [] };
}

export function NewRecipePage({ run }: { run: string }): VNode {
  const loaded = useLoad(run, () => load(run));
  return <When loaded={loaded}>{(beginning) => <Form beginning={beginning} run={run} />}</When>;
}

function Form({ beginning, run }: { beginning: Beginning; run: string }): VNode {
  const form = `new recipe ${run}`;
  const [typed, setTyped, forgetTyped] = useKept(form, { name: beginning.name, text: beginning.yaml });
  const action = useAction();
  const isEdited = typed.text !== beginning.yaml;

  function edit(text: string): void {
    setTyped({ ...typed, text });
    noteEdited(form, text !== beginning.yaml);
  }
  function forget(): void {
    forgetTyped();
    noteEdited(form, false);
  }
  async function save(): Promise<void> {
    const name = typed.name.trim().replace(/\.ya?ml$/, '');
    await writeRecipe(name, typed.text, '');
    forget();
    goTo(linkTo('recipes', name));
  }
  function discard(): void {
    if (confirm('Discard what you have typed?')) forget();
  }

  return (
    <form onSubmit={submitting(() => action.run(save))}>
      <Heading title="New recipe" about="Not saved yet" />
      <div class="stack">
        <Field label="Name" hint="Letters, digits and dashes.">
          <input required {...bind(typed.name, (name) => setTyped({ ...typed, name }))} />
        </Field>
        {beginning.warnings.map((warning) => <p class="notice warning">{sentence(warning)}</p>)}
        <RecipePanes name={NO_NAME} run={run} text={typed.text} onChange={edit} refusal={action.error}>
          <div class="actions">
            <button class="primary" disabled={action.busy}>Save</button>
            {isEdited && <button type="button" onClick={discard}>Discard my edit</button>}
          </div>
        </RecipePanes>
      </div>
    </form>
  );
}
