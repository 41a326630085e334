// Starting a run from one that has ended: for real after a dry run, for what has failed, or all of it again.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { post } from '../api';
import { useAction } from '../hooks';
import { goTo, linkTo } from '../route';
import type { Details, Summary } from '../schema';
import { Values } from './changes';
import { countItems } from './items';
import { Problem } from './states';

interface Props {
  run: Details;
  /** Loads the run again. A start may be refused since the recipe has changed, and the page must then say so. */
  reload: () => void;
}

/** Says whether a new run can take up what this one has left undone. */
function canRetry(run: Details): boolean {
  return Boolean(run.can_start_again) && !run.dry_run && !run.followed_by && run.status !== 'passed';
}

/** Offers the step that most likely comes next, if there is one. */
export function NextStep({ run, reload }: Props): VNode | null {
  if (run.followed_by) {
    const link = <a href={linkTo('runs', run.followed_by)}>{run.dry_run ? 'See the real run' : 'See the later run'}</a>;
    return <p class="notice">{run.dry_run ? 'This dry run has been made real.' : 'This run has been tried again.'} {link}</p>;
  }
  if (run.dry_run && run.can_start_again && run.status === 'passed') return <ForReal run={run} reload={reload} />;
  return canRetry(run) ? <Retry run={run} reload={reload} /> : null;
}

function ForReal({ run, reload }: Props): VNode {
  if (!run.current_recipe_version) {
    return (
      <p class="notice warning">
        The recipe has been deleted or has a mistake, so this dry run cannot be made real.{' '}
        <a href={linkTo('recipes', run.recipe)}>Restore or mend the recipe</a>
      </p>
    );
  }
  if (run.current_recipe_version !== run.recipe_version) {
    return (
      <Start run={run} reload={reload} route="again" version={run.current_recipe_version} label="Make a new dry run">
        <p><strong>The recipe has changed since this dry run,</strong> so a real run might not do what is shown here.</p>
      </Start>
    );
  }
  return (
    <Start run={run} reload={reload} route="for-real" label="Run it for real">
      <p>
        <strong>Does this look right?</strong> The real run uses the same recipe and values.
        {countItems(run) > 0 && ' It works only on the items that are shown here, and leaves out any that has changed since.'}
      </p>
    </Start>
  );
}

function Retry({ run, reload }: Props): VNode {
  const [version, choice] = useRecipeChoice(run);
  const hasUndoneItems = countItems(run, ['failed', 'needs_human_review']) > 0;
  return (
    <Start run={run} reload={reload} route="retry" version={version} label={hasUndoneItems ? 'Try the failed items again' : 'Try again'}>
      <p>
        A new run reads the site again{countItems(run) > 0 && ', and works only on what was not done'}.
        It asks you before it repeats a change that the site may have taken.
      </p>
      {choice}
    </Start>
  );
}

/** Shows the values of a run, before all of it is done again. */
export function Again({ run, reload }: Props): VNode {
  const [version, choice] = useRecipeChoice(run);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  const values = Object.entries(run.vars ?? {}).map(([name, value]) => ({ name, value }));
  const otherValues = <a class="button" href={linkTo('new', '', { recipe: run.recipe! })}>Use other values</a>;

  return (
    <Start run={run} reload={reload} route="again" version={version} label="Start" beside={otherValues}>
      <h2 ref={heading} tabIndex={-1}>{run.dry_run ? 'Another dry run' : 'Run all of it again'}{values.length > 0 && ', with the same values'}</h2>
      {values.length > 0 && <Values values={values} />}
      {choice}
    </Start>
  );
}

/** Returns the version of the recipe that is to run, and what tells the person so. A recipe that was mended is the default. */
function useRecipeChoice(run: Details): [string | undefined, VNode] {
  const [keepsOld, setKeepsOld] = useState(false);
  const { recipe_version: old, current_recipe_version: current } = run;
  if (old === current) return [old, <p class="quiet">The recipe has not changed since this run.</p>];
  if (!current) return [old, <p class="quiet">The recipe is gone or cannot be read, so it is used as it was in this run.</p>];

  const option = (isOld: boolean, label: string): VNode => (
    <label class="check">
      <input type="radio" name="recipe" checked={keepsOld === isOld} onChange={() => setKeepsOld(isOld)} />
      {label}
    </label>
  );
  const choice = (
    <fieldset class="recipe-choice">
      <legend>The recipe has changed since this run.</legend>
      {option(false, 'Use it as it is now')}
      {option(true, 'Use it as it was in this run')}
    </fieldset>
  );
  return [keepsOld ? old : current, choice];
}

interface StartProps extends Props {
  route: string;
  version?: string;
  label: string;
  beside?: VNode;
  children: ComponentChildren;
}

function Start({ run, reload, route, version = '', label, beside, children }: StartProps): VNode {
  const action = useAction();
  async function start(): Promise<void> {
    const versions = { recipe_version: version, current_recipe_version: run.current_recipe_version ?? '' };
    const query = version && `?${new URLSearchParams(versions)}`;
    const started = await post<Summary>(`runs/${run.run_id}/${route}${query}`).finally(reload);
    goTo(linkTo('runs', started.run_id));
  }

  return (
    <section class="card next-run">
      <div class="stack">{children}</div>
      <div class="actions">
        <button class="primary" disabled={action.busy} onClick={() => action.run(start)}>{label}</button>
        {beside}
      </div>
      <Problem error={action.error} />
    </section>
  );
}
