// Reading and editing one recipe: a saved one, the draft of a run, or a new one.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { get, remove, request } from '../api';
import { useAction, useLoad, useWindowEvent } from '../hooks';
import { DropRows } from '../parts/drop-rows';
import { Editor } from '../parts/editor';
import { bind, Field, submitting } from '../parts/small';
import { Heading, Problem, When } from '../parts/states';
import { goTo, linkTo } from '../route';
import type { Draft } from '../schema';
import { lineOf, sentence } from '../words';

const EXAMPLE = `version: 2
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

/** Edits that were not saved, by page, so that a look at another page loses none. */
const unsaved = new Map<string, string>();

async function load(name: string, run: string): Promise<Draft> {
  if (run) return get<Draft>(`runs/${encodeURIComponent(run)}/recipe`);
  if (!name) return { name, yaml: EXAMPLE, warnings: [], verdict: 'unproven' };
  const response = await request(`recipes/${encodeURIComponent(name)}`);
  return { name, yaml: await response.text(), warnings: [], verdict: 'unproven' };
}

export function RecipePage({ name = '', run = '' }: { name?: string; run?: string }): VNode {
  const loaded = useLoad(name + run, () => load(name, run));
  return <When loaded={loaded}>{(draft) => <Form draft={draft} isNew={!name} />}</When>;
}

function Form({ draft, isNew }: { draft: Draft; isNew: boolean }): VNode {
  const [page] = useState(location.hash);
  const [name, setName] = useState(draft.name);
  const [saved, setSaved] = useState(draft.yaml);
  const [text, setText] = useState(unsaved.get(page) ?? draft.yaml);
  const action = useAction();
  const mistake = useMemo(() => ({ line: lineOf(action.error?.message) }), [action.error]);
  const path = `recipes/${encodeURIComponent(name.trim())}`;
  const isSaved = !isNew && text === saved;
  useWindowEvent('beforeunload', (event) => text !== saved && event.preventDefault());

  function edit(edited: string): void {
    unsaved.set(page, edited);
    setText(edited);
  }
  async function save(): Promise<void> {
    await request(path, { method: 'PUT', body: text, headers: { 'Content-Type': 'application/yaml', ...(isNew && { 'If-None-Match': '*' }) } });
    unsaved.delete(page);
    setSaved(text);
    if (isNew) goTo(linkTo('recipes', name.trim()));
  }
  function onDelete(): void {
    if (confirm(`Delete the recipe ${name}?`)) action.run(() => remove(path).then(() => goTo(linkTo('recipes'))));
  }

  return (
    <form onSubmit={submitting(() => action.run(save))}>
      <Heading title={isNew ? 'New recipe' : name} about={<span role="status">{isSaved ? 'Saved' : 'Not saved yet'}</span>}>
        {!isNew && <button type="button" onClick={onDelete}>Delete</button>}
        {isSaved && <a class="button" href={linkTo('new-schedule', '', { recipe: name })}>Schedule</a>}
        {isSaved && <a class="button" href={linkTo('new', '', { recipe: name })}>Run</a>}
        <button class="primary" disabled={action.busy || isSaved}>Save</button>
      </Heading>
      <div class="stack">
        {isNew && <Field label="Name" hint="Letters, digits and dashes."><input required {...bind(name, setName)} /></Field>}
        {draft.warnings?.map((warning) => <p class="notice warning">{sentence(warning)}</p>)}
        {action.error && <div class="stays"><Problem error={action.error} /></div>}
        <Editor text={text} onChange={edit} mistake={mistake} />
        {!isNew && <DropRows recipe={name} />}
      </div>
    </form>
  );
}
