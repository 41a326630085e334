// What a person can do to a run.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post, remove } from '../api';
import { useAction, useKept, useServer } from '../hooks';
import { goTo, linkTo } from '../route';
import type { Details } from '../schema';
import { hasEnded } from '../words';
import { bind, submitting } from './small';
import { Problem } from './states';

const OLD_RECIPE = 'The recipe has changed, but this run goes on with the one that it began with. Go on?';

interface ButtonsProps {
  run: Details;
  isInHand: boolean;
  /** Is told what the server has done, such as "pause". */
  onDone: (verb: string) => void;
  /** Whether the card for running the recipe again is open. */
  isAgainOpen: boolean;
  onAgain: () => void;
}

export function RunButtons({ run, isInHand, onDone, isAgainOpen, onAgain }: ButtonsProps): VNode {
  const { live_view } = useServer();
  const action = useAction();
  const { status, run_id: id } = run;
  const ended = hasEnded(run);
  const canGoOn = ended && !run.followed_by && (status === 'failed' || status === 'needs_human_review');
  // A new run serves those better, since it reads their list again.
  const hasOnlyFailedItems = run.can_start_again && run.items_are_reason;
  const isRecipeOld = run.recipe_version !== run.current_recipe_version;

  function button(verb: string, label: string, sure = ''): VNode {
    function onClick(): void {
      if (!sure || confirm(sure)) action.run(() => post(`runs/${id}/${verb}`).then(() => onDone(verb)));
    }
    return <button key={verb} disabled={action.busy} onClick={onClick}>{label}</button>;
  }
  function onDelete(): void {
    if (confirm('Delete this run, with its data, pictures and files?')) action.run(() => remove(`runs/${id}`).then(() => goTo(linkTo('runs'))));
  }

  return (
    <>
      {(status === 'running' || status === 'queued') && button('pause', 'Pause')}
      {status === 'paused' && !isInHand && button('resume', 'Resume')}
      {canGoOn && !hasOnlyFailedItems && button('resume', 'Go on from where it stopped', isRecipeOld ? OLD_RECIPE : '')}
      {live_view && !isInHand && (!ended || canGoOn) && button('take-over', 'Take over')}
      {(!ended || status === 'needs_human_review') && button('cancel', 'Cancel', 'Cancel this run? It cannot be resumed.')}
      {status === 'passed' && !run.recipe && <a class="button primary" href={linkTo('new-recipe', '', { run: id })}>Save as recipe</a>}
      {ended && run.can_start_again && <button aria-expanded={isAgainOpen} onClick={onAgain}>Run the recipe again</button>}
      {ended && <button disabled={action.busy} onClick={onDelete}>Delete</button>}
      <Problem error={action.error} />
    </>
  );
}

export function HandBack({ id, onChanged }: { id: string; onChanged: () => void }): VNode {
  const [keeps, setKeeps] = useState(false);
  const action = useAction();
  async function handBack(): Promise<void> {
    if (keeps) await post(`runs/${id}/sign-in`);
    await post(`runs/${id}/resume`);
    onChanged();
  }

  return (
    <section class="notice hand-back">
      <p><strong>The browser is yours.</strong> Click and type in it. What you type is not stored.</p>
      <label class="check"><input type="checkbox" checked={keeps} onChange={() => setKeeps(!keeps)} />Keep the sign-in for later runs</label>
      <button id="hand-back" class="primary" disabled={action.busy} onClick={() => action.run(handBack)}>Hand back</button>
      <Problem error={action.error} />
    </section>
  );
}

export function SteerForm({ id }: { id: string }): VNode {
  const [text, setText, discard] = useKept(`steer ${id}`, '');
  const action = useAction();
  const steer = (): Promise<void> => post(`runs/${id}/steer`, { text }).then(discard);
  return (
    <>
      <form class="inline" onSubmit={submitting(() => action.run(steer))}>
        <input required aria-label="Steer the run" placeholder="Tell it what to do differently" {...bind(text, setText)} />
        <button disabled={action.busy}>Steer</button>
      </form>
      <Problem error={action.error} />
    </>
  );
}
